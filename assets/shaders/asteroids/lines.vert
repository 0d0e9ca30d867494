// Guide lines, which fade with depth.
layout(location = 0) in vec3 position;
uniform vec4 line_colour;
uniform float fading;  // a trail loses this much of its opacity with each point
out vec4 colour;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    colour = vec4(line_colour.rgb, line_colour.a * (1.0 - fading * float(gl_VertexID)) * depth_fade(length(position)));
}
