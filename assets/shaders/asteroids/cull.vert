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

uniform bool skips_buried;
uniform sampler2D cover_map;

// Whether nearer rocks hide a body at its centre and at twelve points around that.
bool is_buried() {
    vec3 centre = (sphere.xyz - eye) * per_distance;
    float radius = sphere.w * magnification * per_distance;
    vec4 disc = disc_in_cover_map(centre, radius);
    if (sphere.w > 3.0 * typical.y || disc.w < 4.0 * radius) return false;
    float least = textureLod(cover_map, 0.5 * disc.xy + 0.5, 0.0).r;
    for (int i = 0; i < 12; ++i) {
        vec2 offset = vec2(cos(0.5236 * float(i)), sin(0.5236 * float(i))) * (i % 3 == 0 ? 0.55 : 1.05);
        least = min(least, textureLod(cover_map, 0.5 * (disc.xy + disc.z * offset) + 0.5, 0.0).r);
    }
    return least * (length(centre) - radius) > 1.0;
}

void main() {
    float pixels = radius_in_pixels(sphere, tags.x);
    vec2 range = mesh_scale * pixel_range;
    passes = int(pixels >= range.x && pixels < range.y && is_in_view(sphere, pixels));
    if (skips_buried && is_buried()) passes = 0;
    given_sphere = sphere;
    given_corner_and_speed = corner_and_speed;
    given_tags = tags;
    given_motion = motion;
}
