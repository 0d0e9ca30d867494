// With sieve.geom, copies the sprites that are in view and of a range of sizes into another buffer.
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 corner_and_speed;
layout(location = 2) in uvec4 tags;
uniform vec2 pixel_range;
uniform vec3 forward;
uniform float half_diagonal;  // of the view, in radians
out vec4 given_sphere, given_corner_and_speed;
flat out uvec4 given_tags;
flat out int passes;

void main() {
    float pixels = radius_in_pixels(sphere, tags.x);
    float widest = half_diagonal + 2.0 * pixels * pixel;
    bool is_in_view = widest > 1.5 || dot(normalize((sphere.xyz - eye) * per_distance), forward) > cos(widest);
    passes = int(pixels >= pixel_range.x && pixels < pixel_range.y && is_in_view);
    given_sphere = sphere;
    given_corner_and_speed = corner_and_speed;
    given_tags = tags;
}
