layout(location = 0) in vec3 position;
uniform vec4 ink;
out vec4 colour;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    colour = vec4(ink.rgb, ink.a * depth_fade(length(position)));
}
