// Carves the sphere mesh into a rock of its own for each id, and turns it. Where the field has no spin, it tumbles.
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 corner_and_speed;
layout(location = 2) in uvec4 tags;
layout(location = 3) in vec3 direction;
layout(location = 4) in uvec4 motion;
uniform int step;
uniform vec4 fire;  // the glow of an impact: its place and its strength
uniform float edge;  // the length of the mesh's edges, in radians

out vec3 surface, smooth_normal, view_ray;  // all in the rock's own frame
out vec3 position;
out float hollow, open, firelit;
flat out vec3 albedo, to_sun, shine, traits;
flat out float sunlit;

const int cuts = 9;
const int dents = 4;
vec4 planes[cuts];
vec4 bowls[dents];

// The distance of the surface from the centre: flat faces of old fractures, bowls with rims, and lumps.
float relief(vec3 outward) {
    float inverse = 0.9;
    for (int i = 0; i < cuts; ++i) {
        float face = dot(outward, planes[i].xyz) * planes[i].w;
        float blend = max(0.16 - abs(face - inverse), 0.0);
        inverse = max(inverse, face) + blend * blend * 1.56;
    }
    float height = 1.0 / inverse;
    for (int i = 0; i < dents; ++i) {
        float off_centre = (1.0 - dot(outward, bowls[i].xyz)) / bowls[i].w;
        float rim = max(1.0 - off_centre * 0.55, 0.0);
        height += sqrt(bowls[i].w) * 0.62 * rim * rim * (off_centre - 0.62);
    }
    vec3 p = 3.1 * outward + 40.0 * traits;
    vec3 waves = sin(p.yzx + 1.4 * sin(1.3 * p.zxy));
    return height + 0.022 * (waves.x + waves.y + waves.z);
}

mat3 rotation(vec3 axis, float angle) {
    float c = cos(angle);
    vec3 s = sin(angle) * axis;
    return outerProduct(axis, axis) * (1.0 - c) + mat3(c, s.z, -s.y, -s.z, c, s.x, s.y, -s.x, c);
}

vec3 random_direction(vec3 random) {
    return normalize(random - 0.5003);
}

void main() {
    uint seed = 16u * tags.x;
    traits = scatter(seed);
    for (int i = 0; i < cuts; ++i) {
        vec3 random = scatter(seed + uint(1 + i));
        planes[i] = vec4(random_direction(random), 0.98 + 0.36 * fract(37.0 * random.x));
    }
    for (int i = 0; i < dents; ++i) {
        vec3 random = scatter(seed + uint(10 + i));
        bowls[i] = vec4(random_direction(random), 0.03 + 0.1 * fract(37.0 * random.x));
    }
    vec3 stretch = vec3(1.0 + 0.12 * traits.x, 1.0 - 0.14 * traits.y, 0.92 - 0.2 * traits.z);
    if (plumpness > 1.0) stretch = plumpness * mix(stretch, vec3(1.0), 0.4);
    vec3 aside = normalize(cross(direction, abs(direction.z) < 0.9 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)));
    vec3 first = normalize(direction + 0.5 * edge * aside);
    vec3 second = normalize(direction + 0.5 * edge * cross(direction, aside));
    float height = relief(direction);
    surface = direction * height * stretch;
    smooth_normal = normalize(cross(first * relief(first) * stretch - surface, second * relief(second) * stretch - surface));
    hollow = 1.0 - smoothstep(0.6, 0.95, height);

    // Full turns overflow out of the integer, so the angle is exact at any step.
    float turn = float((uint(step) * (40u + tags.x % 128u) + tags.x * 40503u) & 65535u) / 65536.0;
    mat3 pose = has_orientation(motion) ? orientation_of(motion) : rotation(random_direction(scatter(seed + 14u)), 6.2832 * turn);
    pose *= rotation(random_direction(scatter(seed + 15u)), 2.0);
    vec3 centre = (sphere.xyz - eye) * per_distance;
    position = centre + pose * surface * (sphere.w * drawn_share(sphere, motion) * magnification * per_distance);
    gl_Position = to_clip * vec4(position, 1.0);

    vec3 sunward = towards_sun(centre);
    open = openness(position, pose * smooth_normal);
    vec3 to_fire = (fire.xyz - position) / (7.0 * typical.y * magnification * per_distance);
    float squared = dot(to_fire, to_fire);
    firelit = fire.w * max(dot(pose * smooth_normal, to_fire) * inversesqrt(squared + 0.01) + 0.15, 0.0) / (1.0 + squared * squared * squared);
    view_ray = position * pose;
    to_sun = sunward * pose;
    shine = caster_shine(centre, sunward) * pose;
    sunlit = sunlit_fraction(centre, sunward);
    albedo = albedo_of(sphere, corner_and_speed.w, tags, motion) * depth_fade(length(centre));
}
