// A quad around a sun, which the eye sees behind or before other things as it does the sun's centre.
uniform vec4 source;  // a direction, or with w = 1 a position
uniform float spread;  // in radians
out vec2 offset;

void main() {
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * spread;
    vec4 centre = to_clip * source;
    gl_Position = centre.w > 0.0 ? vec4(centre.xy / centre.w + offset * clip_scale, min(centre.z / centre.w, 0.9999998), 1.0) : nowhere;
}
