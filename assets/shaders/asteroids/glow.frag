// A point of light, to be added to the picture.
uniform bool as_squares;
in vec3 glow;
in vec2 corner;
out vec4 fragment;

void main() {
    vec2 disc = as_squares ? corner : 2.0 * gl_PointCoord - 1.0;
    float squared = dot(disc, disc);
    float rim = max(1.0 - squared, 0.0);
    fragment = vec4(glow * rim * rim * (0.3 + 1.3 / (1.0 + 14.0 * squared)), 0.0);
}
