// A ragged cloud, or a grain.
flat in vec4 colour;
flat in vec3 wisps;  // a place in the noise, and 1 for a cloud
in vec2 corner;
out vec4 fragment;

void main() {
    float rim = max(1.0 - dot(corner, corner), 0.0);
    vec2 p = 1.1 * corner + wisps.xy;
    vec2 folds = abs(fract(0.6 * p + 0.7 * abs(fract(0.83 * p.yx) - 0.5)) - 0.5);
    fragment = colour * mix(min(2.0 * rim, 1.0), rim * rim * (0.35 + 1.5 * (folds.x + folds.y)), wisps.z);
}
