// With cull.geom, copies the sprites that are in view and of a range of sizes into another buffer.
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 corner_and_speed;
layout(location = 2) in uvec4 tags;
layout(location = 4) in uvec4 motion;
uniform vec2 pixel_range;
layout(std140) uniform MeshScale { float mesh_scale; };
out vec4 given_sphere, given_corner_and_speed;
flat out uvec4 given_tags, given_motion;
flat out int passes;

void main() {
    float pixels = radius_in_pixels(sphere, tags.x);
    vec2 range = mesh_scale * pixel_range;
    passes = int(pixels >= range.x && pixels < range.y && is_in_view(sphere, pixels));
    given_sphere = sphere;
    given_corner_and_speed = corner_and_speed;
    given_tags = tags;
    given_motion = motion;
}
