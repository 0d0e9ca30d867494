// A sun's disc, with its halo, rays and streak.
uniform float spread;
uniform float disc_radius;  // in radians
in vec2 offset;
out vec4 fragment;

void main() {
    float off_centre = length(offset);
    float radii = off_centre / disc_radius;
    vec2 outward = offset / max(off_centre, 1e-9);
    float rays = 1.0 + 0.1 * sin(9.0 * outward.x + 4.0 * outward.y) * sin(13.0 * outward.y - 5.0 * outward.x);
    float streak = 0.25 * exp(-5.0 * abs(offset.y) / disc_radius) / (1.0 + 0.25 * radii);
    float edge = max(1.0 - off_centre / spread, 0.0);
    vec3 light = vec3(1.0, 0.93, 0.8) * 9.0 * (1.0 - smoothstep(0.9, 1.05, radii)) +
                 vec3(1.0, 0.62, 0.3) * rays * (1.6 / (0.3 + radii * radii) + 0.03 / (1.0 + 0.2 * radii)) +
                 vec3(0.5, 0.65, 1.0) * streak;
    fragment = vec4(display(light) * edge * edge * (3.0 - 2.0 * edge), 0.0);
}
