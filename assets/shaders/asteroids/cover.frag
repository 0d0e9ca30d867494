// A disc, of which blending keeps the nearest.
flat in float nearness;
out vec4 fragment;

void main() {
    vec2 disc = 2.0 * gl_PointCoord - 1.0;
    fragment = vec4(dot(disc, disc) > 1.0 ? 0.0 : nearness);
}
