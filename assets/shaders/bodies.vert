// A quad that faces the eye and just covers a sphere's outline.
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 corner_and_speed;
layout(location = 2) in uvec2 id_and_hash;
uniform mat4 to_clip;
uniform vec3 eye;
uniform vec3 camera_up;
uniform float per_distance;
uniform float fade_range;
uniform float pixel;  // in radians
uniform float least_pixels;  // of a radius
uniform float magnification;
uniform float typical_speed;
uniform int tint;  // rock, speed or cell
uniform bool is_planet;
uniform vec4 shadow_caster;

out vec2 disc;  // the outline is at length 1
flat out vec3 right, up, albedo, grain;
flat out vec3 details;  // radius in pixels, share of sunlight, share of all light

vec3 speed_colour(float speed) {
    float t = speed / (speed + typical_speed);
    vec3 slow = mix(vec3(0.1, 0.2, 0.75), vec3(0.2, 0.75, 0.85), smoothstep(0.2, 0.42, t));
    vec3 fast = mix(vec3(1.0, 0.85, 0.4), vec3(1.0, 0.3, 0.18), smoothstep(0.52, 0.68, t));
    return mix(slow, fast, smoothstep(0.42, 0.54, t));
}

void main() {
    vec3 centre = (sphere.xyz - eye) * per_distance;
    float radius = sphere.w * magnification * per_distance;
    float from_eye = length(centre);
    if (from_eye <= radius * 1.01) {  // the eye is inside
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    right = normalize(cross(centre, camera_up));
    up = cross(right, centre / from_eye);

    // A body that is too small to see is drawn larger; in a crowd it is dimmer for that.
    float true_pixels = radius * inversesqrt(from_eye * from_eye - radius * radius) / pixel;
    float pixels = max(true_pixels, least_pixels);
    disc = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (1.0 + 0.6 / pixels);
    gl_Position = to_clip * vec4(centre + (disc.x * right + disc.y * up) * (pixels * pixel * from_eye), 1.0);

    grain = scatter(id_and_hash.x);
    albedo = mix(vec3(0.7, 0.69, 0.7), vec3(0.86, 0.68, 0.5), grain.x) * (0.7 + 0.4 * grain.y);
    if (tint == 1) albedo = speed_colour(corner_and_speed.w);
    if (tint == 2) albedo = bucket_colour(id_and_hash.y);

    vec3 to_caster = shadow_caster.xyz - centre;
    float sunlit = 1.0;
    if (!is_planet && shadow_caster.w > 0.0 && dot(to_caster, sun) > 0.0) {
        sunlit = smoothstep(0.94, 1.06, length(cross(to_caster, sun)) / shadow_caster.w);
    }
    float dimming = is_planet ? 1.0 : depth_fade(from_eye, fade_range) * mix(least_pixels > 1.0 ? 1.0 : 0.45, 1.0, true_pixels / pixels);
    details = vec3(pixels, sunlit, dimming);
}
