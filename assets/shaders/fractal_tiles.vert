// One square for each tile of samples.
layout(location = 0) in ivec2 tile;
uniform ivec2 size;
uniform int tile_side;

void main() {
    ivec2 corner = tile + tile_side * ivec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * vec2(corner) / vec2(size) - 1.0, 0.0, 1.0);
}
