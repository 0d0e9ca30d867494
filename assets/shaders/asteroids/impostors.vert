// Bodies that are too small for a mesh: lit impostors, and below a pixel or two plain points.
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 corner_and_speed;
layout(location = 2) in uvec4 tags;
layout(location = 4) in uvec4 motion;
uniform mat4 to_view;
uniform float mesh_pixels;  // from this radius on, times mesh_scale, a body is a mesh
layout(std140) uniform MeshScale { float mesh_scale; };
uniform float least_pixels;
uniform float least_opacity;

flat out vec3 albedo, to_sun, shine, mean_light;  // directions are the view's
flat out vec4 details;  // radius in pixels, fraction of sunlight, opacity, angle of the outline
flat out float open;

uniform int step;

void main() {
    float true_pixels = radius_in_pixels(sphere, tags.x);
    if (true_pixels < 0.0 || true_pixels >= mesh_scale * mesh_pixels) {
        gl_Position = nowhere;
        return;
    }
    true_pixels *= drawn_share(sphere, motion) * plumpness;
    vec3 centre = (sphere.xyz - eye) * per_distance;
    float from_eye = length(centre);
    // A body that is too small to see is drawn larger, and fainter for that.
    bool stands_out = is_neighbour(sphere) || int(tags.x) == selected;
    float pixels = max(true_pixels, stands_out ? 1.5 * least_pixels : least_pixels);
    if (is_clone(sphere, tags.x)) pixels = supersampling;
    gl_Position = to_clip * vec4(centre, 1.0);
    gl_PointSize = 2.0 * pixels + 1.0;

    vec3 sunward = towards_sun(centre);
    float sunlit = sunlit_fraction(centre, sunward);
    vec3 near_side = centre * (1.0 - 0.7 * true_pixels * pixel);
    sunlit *= unshadowed(near_side + 0.7 * true_pixels * pixel * from_eye * sunward);
    open = openness(near_side, -centre / from_eye);
    vec3 caster_light = caster_shine(centre, sunward);
    albedo = albedo_of(sphere, corner_and_speed.w, tags, motion) * depth_fade(from_eye);
    to_sun = mat3(to_view) * sunward;
    shine = mat3(to_view) * caster_light;
    mean_light = mean_light_on_rock(dot(centre / from_eye, sunward), sunlit) + 0.3 * caster_colour * length(caster_light);
    float turn = float((uint(step) * (40u + tags.x % 128u) + tags.x * 40503u) & 65535u) / 65536.0;
    if (has_orientation(motion)) {
        vec3 longest = mat3(to_view) * orientation_of(motion) * (scatter(tags.x) - 0.5003);
        turn = atan(longest.y, longest.x) / 6.2832;
    }
    details = vec4(pixels, sunlit, stands_out ? 1.0 : max(true_pixels / pixels, least_opacity), 6.2832 * turn);
    if (is_clone(sphere, tags.x)) {  // it shines by itself, in a colour that no rock has
        albedo = vec3(1.0, 0.08, 0.55);
        mean_light = vec3(1.2);
        details.xz = vec2(1.0, 0.9);
    }
}
