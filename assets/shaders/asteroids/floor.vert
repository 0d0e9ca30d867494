// The floor of the box, as a rectangle that faces up.
uniform vec3 low, high;  // its corners
out vec3 position;

void main() {
    position = mix(low, high, vec3(gl_VertexID & 1, gl_VertexID >> 1, 0.0));
    gl_Position = to_clip * vec4(position, 1.0);
}
