// The twelve edges of a grid cell, or of the box, as lines.
layout(location = 1) in vec4 corner_and_speed;
layout(location = 2) in uvec2 id_and_hash;
uniform mat4 to_clip;
uniform vec3 eye;
uniform float per_distance;
uniform float fade_range;
uniform vec3 size;
uniform bool is_cell;
out vec4 colour;

void main() {
    vec3 bits = vec3(gl_VertexID & 1, (gl_VertexID >> 1) & 1, (gl_VertexID >> 2) & 1);
    int axis = gl_VertexID >> 3;
    vec3 unit = axis == 0 ? bits : axis == 1 ? bits.yxz : bits.zyx;
    vec3 position = (corner_and_speed.xyz - eye + unit * size) * per_distance;
    gl_Position = to_clip * vec4(position, 1.0);
    colour = is_cell ? vec4(bucket_colour(id_and_hash.y), 0.45) : vec4(0.55, 0.65, 0.85, 0.7);
    colour.a *= depth_fade(length(position), fade_range);
}
