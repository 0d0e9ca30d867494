// With cover.frag, maps how near the rocks are that surely hide what is behind them.
layout(location = 0) in vec4 sphere;
layout(location = 2) in uvec4 tags;
layout(location = 4) in uvec4 motion;
uniform float side;  // of the map, in texels
flat out float nearness;

void main() {
    vec3 centre = (sphere.xyz - eye) * per_distance;
    float radius = sphere.w * drawn_share(sphere, motion) * magnification * per_distance;
    vec4 disc = disc_in_cover_map(centre, radius);
    nearness = 1.0 / (length(centre) + radius);
    gl_PointSize = min(0.95 * disc.z * side, 63.0);
    bool hides = radius_in_pixels(sphere, tags.x) > 0.0 && disc.w > 0.02 + 2.0 * radius && disc.z * side > 2.0;
    gl_Position = hides ? vec4(disc.xy, 0.0, 1.0) : nowhere;
}
