// The rectangle of a line of text.
uniform vec4 rectangle;  // its corner and its size, as fractions of the viewport from the top left
out vec2 place;

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4((2.0 * (rectangle.xy + place * rectangle.zw) - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
