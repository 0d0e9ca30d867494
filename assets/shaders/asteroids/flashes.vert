// A glow that swells and cools where a body was hit.
layout(location = 0) in vec4 sphere;
layout(location = 2) in uvec4 tags;
uniform float lifetime;  // in steps
uniform float strength;
uniform float max_pixels;
uniform bool as_squares;  // each body is an instance of four corners, since points cannot be as large
out vec3 glow;
out vec2 corner;

void main() {
    float age = float(min(tags.w, 1000000000u)) / lifetime;
    // A large body's own flash would be deep inside it; the small one that hit it marks the spot.
    if (age >= 1.0 || sphere.w > 3.0 * typical.y) {
        gl_Position = nowhere;
        return;
    }
    vec3 centre = (sphere.xyz - eye) * per_distance;
    float radius = max(sphere.w, typical.y) * magnification * per_distance;
    float from_eye = length(centre);
    float pixels = (2.4 + 2.0 * sqrt(age)) * radius / (pixel * from_eye);
    gl_Position = to_clip * vec4(centre * max(1.0 - 2.0 * radius / from_eye, 0.0), 1.0);
    pixels = clamp(pixels, 2.5 * supersampling, max_pixels);
    gl_PointSize = 2.0 * pixels;
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    if (as_squares) gl_Position.xy += corner * pixels * pixel * clip_scale * gl_Position.w;
    glow = mix(vec3(1.0, 0.9, 0.7), vec3(1.0, 0.35, 0.1), sqrt(age)) * (1.0 - age) * (1.0 - age) * strength;
}
