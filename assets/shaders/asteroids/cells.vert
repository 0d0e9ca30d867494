// The twelve edges of each body's grid cell, as lines.
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 corner_and_speed;
layout(location = 2) in uvec4 tags;
uniform vec3 size;
out vec4 colour;

void main() {
    vec3 bits = vec3(gl_VertexID & 1, (gl_VertexID >> 1) & 1, (gl_VertexID >> 2) & 1);
    int axis = gl_VertexID >> 3;
    vec3 unit = axis == 0 ? bits : axis == 1 ? bits.yxz : bits.zyx;
    vec3 position = (corner_and_speed.xyz - eye + unit * size) * per_distance;
    gl_Position = sphere.w < 0.0 ? nowhere : to_clip * vec4(position, 1.0);
    colour = vec4(bucket_colour(tags.y), 0.45 * depth_fade(length(position)));
}
