// Put in front of every shader of the asteroid world. Positions are relative to the eye and in units of the
// camera's distance, so floats suffice at any scale. Light is linear until `display`.
uniform mat4 to_clip;
uniform vec3 eye;  // relative to the sprites' anchor, in the scene's units
uniform float per_distance;
uniform float fade_range;
uniform float pixel;  // the angle that a pixel spans, in radians
uniform float supersampling;  // the width of a pixel of the result, in those that are drawn
uniform vec2 clip_scale;  // from radians to clip coordinates
uniform vec3 view_axis;  // the direction through the centre of the tile that is drawn
uniform float half_diagonal;  // of the tile, in radians
uniform float exposure;
uniform vec4 sun;  // a direction, or with w = 1 a position
uniform vec4 caster;  // the globe that casts a shadow and lights what is near it
uniform vec3 caster_colour;

uniform vec4 shaded;  // the centre and the radius of the region with shadows; the radius is 0 if there is none
uniform mat4 to_sun_map;
uniform sampler2DShadow sun_map;
uniform sampler2D hull_map;  // for x, y and z side by side: how far the bodies reach along that axis, and against it
const float sun_map_depth = 4.0;  // over its width, as in pass_context.cpp

uniform float plumpness;  // the factor by which meshes must grow to touch where their spheres do, or else 1
uniform vec2 typical_motion;  // spin, and load times radius
uniform float magnification;
uniform int tint;  // one of the tint_ constants
uniform vec3 typical;  // speed, radius and number of hits
uniform vec4 hub;  // the first attractor relative to the anchor, and the radius of an orbit at the typical speed
uniform int first_planet;
uniform int first_added;  // the id of the first launch or clone
uniform int globe_mask;  // the planets that are drawn as globes
uniform int selected;
uniform vec3 neighbourhood_centre, neighbourhood_reach;  // the 27 cells around the selected body, relative to the anchor

// Bodies are counted by their size on screen in bins, each so many times as wide as the one before.
const int size_bins = 64;
const float size_bin_ratio = 1.5;

// The values of Tint in draw_list.hpp.
const int tint_rock = 0, tint_speed = 1, tint_size = 2, tint_cell = 3, tint_collisions = 4, tint_orbit = 5, tint_spin = 6, tint_force = 7;

const vec3 sunlight = vec3(2.5, 2.3, 2.0);
const vec4 nowhere = vec4(2.0, 2.0, 2.0, 1.0);

// A filmic curve, and then the display's gamma.
vec3 display(vec3 light) {
    vec3 x = light * exposure;
    return sqrt(min(x * (2.51 * x + 0.16) / (x * (2.43 * x + 0.75) + 0.2), 1.0));
}

vec3 towards_sun(vec3 position) {
    return normalize(sun.xyz - sun.w * position);
}

float sunlit_fraction(vec3 position, vec3 to_sun) {
    vec3 to_caster = caster.xyz - position;
    if (caster.w == 0.0 || dot(to_caster, to_sun) < 0.0) return 1.0;
    return smoothstep(0.96, 1.04, length(cross(to_caster, to_sun)) / caster.w);
}

// The fraction of the sunlight that the other bodies let through.
float unshadowed(vec3 position) {
    if (shaded.w == 0.0) return 1.0;
    vec3 at = (to_sun_map * vec4(position, 1.0)).xyz;
    float lit = textureLod(sun_map, min(0.5 * at + 0.5, 1.0), 0.0);
    return mix(lit, 1.0, smoothstep(0.92, 1.0, max(abs(at.x), abs(at.y))));
}

vec2 hull_at(vec2 across, float axis) {
    return textureLod(hull_map, (0.5 * clamp(across, -0.99, 0.99) + vec2(0.5 + axis, 0.5)) / vec2(3.0, 1.0), 0.0).rg;
}

// How much of the sky a surface sees, judged by how deep it lies under the field's hull in six directions.
float openness(vec3 position, vec3 normal) {
    if (shaded.w == 0.0) return 1.0;
    float grain = max(typical.y * magnification * per_distance / shaded.w, 0.01);
    vec3 at = (position - shaded.xyz) / shaded.w + 0.4 * grain * normal;
    vec2 x = hull_at(at.yz, 0.0), y = hull_at(at.zx, 1.0), z = hull_at(at.xy, 2.0);
    vec3 ahead = max(vec3(x.x, y.x, z.x) - at, 0.0) / (2.0 * grain);
    vec3 behind = max(vec3(x.y, y.y, z.y) + at, 0.0) / (2.0 * grain);
    vec3 weights = 0.5 + 0.5 * normal;
    float seen = dot(weights * weights, 1.0 / (1.0 + ahead)) + dot((1.0 - weights) * (1.0 - weights), 1.0 / (1.0 + behind));
    return mix(min(0.75 * seen, 1.0), 1.0, smoothstep(0.85, 1.0, max(abs(at.x), max(abs(at.y), abs(at.z)))));
}

// The direction of the light that the caster reflects, times its strength.
vec3 caster_shine(vec3 position, vec3 to_sun) {
    if (caster.w == 0.0) return vec3(0.0);
    vec3 to_caster = caster.xyz - position;
    float squared = max(dot(to_caster, to_caster), caster.w * caster.w);
    vec3 direction = to_caster * inversesqrt(squared);
    return direction * (caster.w * caster.w / squared) * (1.1 - dot(direction, to_sun));
}

// The light that a dusty surface sends to the eye, before its albedo. Dust stays bright up to the limb.
vec3 light_on_rock(vec3 normal, vec3 to_eye, vec3 to_sun, float sunlit, vec3 shine) {
    float facing = max(dot(normal, to_eye), 0.0);
    float lit = max(dot(normal, to_sun), 0.0);
    float direct = lit * (0.65 + 0.5 / (lit + facing + 0.25));
    vec3 sky = vec3(0.022, 0.031, 0.052) * (1.3 + 0.9 * normal.z + 1.2 * (1.0 - facing) * (1.0 - facing));
    // A colour that carries a value must be readable on the night side too.
    if (tint != tint_rock) sky += 0.3 * facing;
    return sunlight * direct * sunlit + caster_colour * max(dot(normal, shine) + 0.15 * length(shine), 0.0) + sky;
}

// The mean of that light over a ball. `phase` is the cosine between the sun and the line of sight.
vec3 mean_light_on_rock(float phase, float sunlit) {
    return sunlight * sunlit * (0.42 - 0.24 * phase) + (tint != tint_rock ? vec3(0.3) : vec3(0.04, 0.055, 0.1));
}

// Darkens the light in the crevices of a pile, and adds some from the sky and from its other rocks.
vec3 light_in_pile(vec3 light, vec3 normal, vec3 to_sun, float open) {
    if (shaded.w == 0.0) return light;
    float sunward = dot(normal, to_sun);
    vec3 fill = vec3(0.07, 0.105, 0.18) * (0.6 - 0.5 * sunward) + vec3(0.1, 0.075, 0.05) * (0.6 + 0.4 * sunward);
    return light * mix(tint == tint_rock ? 0.25 : 0.6, 1.0, open) + fill * open * open;
}

// Dims what is far behind the camera's target, as a cue of depth.
float depth_fade(float from_eye) {
    return mix(1.0, 0.4, smoothstep(-0.4, 1.2, (from_eye - 1.0) / max(fade_range, 0.3)));
}

vec3 bucket_colour(uint index) {
    vec3 random = scatter(index);
    return (0.56 + 0.42 * cos(6.2832 * (random.x + vec3(0.0, 0.33, 0.67)))) * (0.8 + 0.2 * random.y);
}

// A colour scale from blue through cyan and yellow to red, with the middle at `usual`.
vec3 heat_colour(float value, float usual) {
    float t = value / (value + usual);
    vec3 low = mix(vec3(0.14, 0.25, 0.85), vec3(0.2, 0.75, 0.85), smoothstep(0.2, 0.42, t));
    vec3 high = mix(vec3(1.0, 0.85, 0.4), vec3(1.0, 0.3, 0.18), smoothstep(0.52, 0.68, t));
    return mix(low, high, smoothstep(0.42, 0.54, t));
}

bool is_neighbour(vec4 sphere) {
    return all(lessThan(abs(sphere.xyz - neighbourhood_centre), neighbourhood_reach));
}

bool is_clone(vec4 sphere, uint id) {
    return sphere.w == 0.0 && id >= uint(first_added);
}

// `motion` is a sprite's last four words: two of its orientation, its spin and its load.
bool has_orientation(uvec4 motion) {
    return motion.y >> 16u != 0u;
}

// The rotation from the body's own frame, from its modified Rodrigues parameters.
mat3 orientation_of(uvec4 motion) {
    vec3 p = vec3(ivec3(motion.x << 16u, motion.x, motion.y << 16u) >> 16u) / 32767.0;
    float squared = dot(p, p);
    mat3 skew = mat3(0.0, p.z, -p.y, -p.z, 0.0, p.x, p.y, -p.x, 0.0);
    return mat3(1.0) + (8.0 * skew * skew + 4.0 * (1.0 - squared) * skew) / ((1.0 + squared) * (1.0 + squared));
}

// The contact force over the body's cross-section, as a multiple of the mean among bodies of one density.
float stress_of(vec4 sphere, uvec4 motion) {
    return typical_motion.y > 0.0 ? uintBitsToFloat(motion.w) * sphere.w / typical_motion.y : 0.0;
}

// Coloured by force, the bodies that carry little are drawn smaller, so that the chains behind them show.
float drawn_share(vec4 sphere, uvec4 motion) {
    if (tint != tint_force || typical_motion.y == 0.0) return 1.0;
    return mix(0.22, 1.0, smoothstep(1.0, 2.0, stress_of(sphere, motion)));
}

// A body's colour. `tags` are a sprite's id, hash index, hits and steps since the last.
vec3 albedo_of(vec4 sphere, float speed, uvec4 tags, uvec4 motion) {
    vec3 traits = scatter(tags.x);
    vec3 colour = mix(vec3(0.6, 0.6, 0.63), vec3(0.74, 0.59, 0.45), traits.x) * (0.66 + 0.42 * traits.y);
    if (plumpness > 1.0) colour = mix(colour, vec3(0.56, 0.51, 0.46), 0.45);  // the rocks of a pile have one origin
    if (tint == tint_spin) colour = 0.8 * heat_colour(uintBitsToFloat(motion.z), typical_motion.x);
    if (tint == tint_force) colour = 0.8 * heat_colour(stress_of(sphere, motion), 1.4);
    if (tint == tint_speed) colour = 0.8 * heat_colour(speed, typical.x);
    if (tint == tint_size) colour = 0.8 * heat_colour(sphere.w, 1.5 * typical.y);
    if (tint == tint_cell) colour = 0.8 * bucket_colour(tags.y);
    if (tint == tint_collisions) colour = 0.8 * heat_colour(float(tags.z), typical.z);
    if (tint == tint_orbit) {
        // By the vis-viva equation, this is the typical semi-major axis over the body's own.
        float binding = max(2.0 * hub.w / distance(sphere.xyz, hub.xyz) - speed * speed / (typical.x * typical.x), 0.0);
        colour = 0.8 * heat_colour(1.0, binding * binding);
    }
    if (is_neighbour(sphere) && int(tags.x) != selected) colour = mix(colour, vec3(0.3, 0.85, 0.5), 0.35);
    return colour * colour;
}

// The radius on screen of a sprite that is drawn as a rock; negative for the others.
float radius_in_pixels(vec4 sphere, uint id) {
    int planet = int(id) - first_planet;
    if (sphere.w < 0.0 || (planet >= 0 && planet < 31 && (globe_mask >> planet & 1) != 0)) return -1.0;
    return sphere.w * magnification * per_distance / (pixel * max(length((sphere.xyz - eye) * per_distance), 1e-20));
}

bool is_in_view(vec4 sphere, float pixels) {
    float widest = half_diagonal + 2.0 * pixels * pixel;
    return widest > 1.5 || dot(normalize((sphere.xyz - eye) * per_distance), view_axis) > cos(widest);
}

// A ball's place and radius in a square from -1 to 1 that holds the picture, and its depth.
vec4 disc_in_cover_map(vec3 centre, float radius) {
    vec4 clip = to_clip * vec4(centre, 1.0);
    return vec4(vec3(clip.xy / clip_scale, radius) * min(clip_scale.x, clip_scale.y) / clip.w, clip.w);
}

float value_noise(vec3 p) {
    vec3 f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    ivec3 cell = ivec3(floor(p)) + 1024;
    uvec4 x = uint(cell.x) * 0x8DA6B343u + uint(cell.y) * 0xD8163841u + uint(cell.z) * 0xCB1AB31Fu +
              uvec4(0u, 0x8DA6B343u, 0xD8163841u, 0x65BCEB84u);
    uvec4 y = x + 0xCB1AB31Fu;
    x = (x ^ (x >> 15u)) * 0x2C1B3C6Du;
    y = (y ^ (y >> 15u)) * 0x2C1B3C6Du;
    vec4 corners = mix(vec4(ivec4(x >> 16u)), vec4(ivec4(y >> 16u)), f.z) / 65535.0;
    vec2 edges = mix(corners.xz, corners.yw, f.x);
    return mix(edges.x, edges.y, f.y);
}

// How much light Saturn's rings stop at a distance from its centre, in its radii. `blur` is a pixel's width there.
float ring_opacity(float radius, float blur) {
    // The inner edges of the C ring, the B ring, the Cassini Division and the A ring; the Encke Gap, and the outer edge.
    vec4 inner = clamp((radius - vec4(1.239, 1.527, 1.951, 2.027)) / (blur + 0.004) + 0.5, 0.0, 1.0);
    vec3 outer = clamp((radius - vec3(2.213, 2.219, 2.269)) / (blur + 0.002) + 0.5, 0.0, 1.0);
    float ringlets = 0.16 * (value_noise(vec3(28.0 * radius)) - 0.5) * (1.0 - smoothstep(0.02, 0.06, blur)) +
                     0.12 * (value_noise(vec3(110.0 * radius)) - 0.5) * (1.0 - smoothstep(0.004, 0.014, blur));
    return (dot(inner, vec4(0.26, 0.64, -0.76, 0.56)) + dot(outer, vec3(-0.6, 0.55, -0.65))) * (1.0 + ringlets);
}
