// One triangle over the whole viewport.
uniform float aspect;
out vec2 view;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    view = 0.5 * corner * vec2(aspect, 1.0);
    gl_Position = vec4(corner, 0.0, 1.0);
}
