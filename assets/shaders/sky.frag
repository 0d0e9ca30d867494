uniform vec3 forward;
uniform vec3 right;
uniform vec3 up;
uniform float pixel;  // in radians
in vec2 view;
out vec4 fragment;

void main() {
    vec3 ray = normalize(forward + view.x * right + view.y * up);
    float band = dot(ray, vec3(0.35, -0.5, 0.79));
    vec3 colour = vec3(0.016, 0.02, 0.036) + vec3(0.028, 0.03, 0.052) / (1.0 + 14.0 * band * band);

    // Some cells of a lattice on a cube around the eye hold a star.
    vec3 size = abs(ray);
    int face = size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    vec2 on_face = 48.0 * (face == 0 ? ray.yz / ray.x : face == 1 ? ray.xz / ray.y : ray.xy / ray.z) + 64.0;
    vec3 random = scatter(uint(on_face.x) + 128u * uint(on_face.y) + 16384u * uint(2 * face + int(ray[face] > 0.0)));
    float width = max(pixel, 0.0005);
    float off_star = length(fract(on_face) - 0.2 - 0.6 * random.xy) * size[face] / (48.0 * width);
    float brightness = pow(random.z, 14.0) * min(1.0, 0.001 / width);
    colour += 0.8 * brightness * exp(-1.3 * off_star * off_star) * mix(vec3(0.75, 0.85, 1.0), vec3(1.0, 0.88, 0.75), random.x);
    fragment = vec4(colour, 1.0);
}
