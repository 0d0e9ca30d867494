uniform samplerBuffer counts;  // smooth; negative inside the set
uniform sampler1D palette;
uniform ivec2 samples;
uniform vec2 view_centre;
uniform float view_height;
uniform float density;
uniform float offset;
uniform float relief;
in vec2 view;
out vec4 fragment;

float count_at(ivec2 at) {
    at = clamp(at, ivec2(0), samples - 1);
    return texelFetch(counts, at.y * samples.x + at.x).r;
}

void main() {
    vec2 from_centre = (view_centre + view * view_height) * float(samples.y);
    vec2 position = 0.5 * vec2(samples) + vec2(from_centre.x, -from_centre.y);

    // The four samples around the pixel give its colour and its slope. At two samples a pixel they are its own.
    vec2 corner = position - 0.499;
    ivec2 first = ivec2(floor(clamp(corner, -2.0, 1e6)));
    vec2 share = fract(corner);
    vec4 count = vec4(count_at(first), count_at(first + ivec2(1, 0)), count_at(first + ivec2(0, 1)), count_at(first + 1));
    vec4 weight = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(1.0 - share.yy, share.yy);
    weight *= step(0.0, count);

    // Bands widen with the count, so that they do not crowd at the set's edge.
    vec4 level = log2(max(count, 0.0) + 1.0);
    vec4 turn = offset + density * (0.07 * level + 0.028 * exp2(0.5 * level));
    vec3 light = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        vec3 colour = textureLod(palette, turn[i], 0.0).rgb;
        light += weight[i] * colour * colour;
    }

    if (all(greaterThanEqual(count, vec4(0.0)))) {
        vec2 slope = vec2(level.y + level.w - level.x - level.z, level.z + level.w - level.x - level.y);
        slope *= 0.06 * float(samples.y) * view_height;
        float facing = dot(slope, vec2(0.6, 0.8)) * inversesqrt(1.0 + dot(slope, slope));
        light *= 1.0 + relief * facing * (facing > 0.0 ? 0.55 : 0.85);
    }
    // Beyond the buffer, while new counts are on their way, its edge is drawn out and dimmed.
    if (any(lessThan(position, vec2(-1.0))) || any(greaterThan(position, vec2(samples + 1)))) light *= 0.35;
    fragment = vec4(sqrt(light), 1.0);
}
