// A matt floor with a grid and the bodies' shadows. Where it has no edge, it fades into the distance.
uniform vec3 grid;  // a crossing of its lines, and their spacing
uniform vec2 fading;  // for x and y: one over the distance from the camera's target at which it ends, or 0
uniform vec2 target;
in vec3 position;
out vec4 fragment;

void main() {
    vec2 cell = (position.xy - grid.xy) / grid.z;
    vec2 blur = fwidth(cell);
    vec2 lines = clamp((0.012 - abs(fract(cell + 0.5) - 0.5)) / blur + 0.7, 0.0, 1.0) * min(0.03 / blur, 1.0);
    vec3 albedo = vec3(0.05, 0.058, 0.072) * (1.0 + 0.9 * max(lines.x, lines.y));

    // What lies or hangs just above a point hides the sky from it.
    vec3 at = (position - shaded.xyz) / shaded.w;
    float gap = max(-hull_at(at.xy, 2.0).y - at.z, 0.0) * shaded.w / (typical.y * magnification * per_distance);
    float open = max(abs(at.x), abs(at.y)) < 1.0 ? 1.0 - 0.75 / (1.0 + 0.002 * gap * gap) * float(at.z < 0.9) : 1.0;
    vec3 light = sunlight * max(towards_sun(position).z, 0.0) * unshadowed(position) + vec3(0.3, 0.36, 0.5) * open;
    fragment = vec4(display(albedo * light), 1.0 - smoothstep(0.3, 1.0, length((position.xy - target) * fading)));
}
