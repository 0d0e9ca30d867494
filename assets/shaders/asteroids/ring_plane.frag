// The midplane of a ring out to the horizon, with the map of the shearing box on each of its images.
uniform sampler2D patch_map;
uniform vec3 forward, right, up;
uniform vec3 start;  // the eye, in box sizes from the corner of the image below it; z is in the scene's units
uniform vec2 box_size;
uniform float shift;  // of the next image along x, in box lengths
uniform vec2 texels;
uniform vec3 to_sun;
uniform float target_phase;  // as in patch_map.vert
uniform vec3 near_images[16];  // the corners of those that are drawn body by body
uniform int near_count;
in vec2 view;
out vec4 fragment;

const float dimming = 0.7;  // of the sky and the planet behind the ring, so that its gaps stand out

vec2 in_box(vec2 at) {
    return vec2(fract(at.x), at.y - floor(at.x) * shift);
}

void main() {
    vec3 ray = forward + view.x * right + view.y * up;
    float range = -start.z / ray.z;
    if (!(range > 0.0 && range < 1e30)) discard;
    vec2 at = start.xy + range * ray.xy / box_size;
    fragment = vec4(0.0, 0.0, 0.0, dimming);
    for (int i = 0; i < near_count; ++i) {
        if (all(lessThan(abs(at - near_images[i].xy - 0.5), vec2(0.5)))) return;
    }

    // A pixel covers a strip along the line of sight, which up to three samples share.
    vec3 direction = normalize(ray);
    float steepness = max(abs(direction.z), 1e-3);
    float width = range * pixel;
    float samples = min(ceil(0.4 / steepness), 3.0);
    float part = width / (steepness * samples);
    vec2 stride = part * direction.xy / box_size;
    float level = log2(max(width, part) * texels.x / box_size.x) - 0.7;
    vec4 mean = vec4(0.0);
    for (float i = 0.5; i < samples; ++i) mean += textureLod(patch_map, in_box(at + (i - 0.5 * samples) * stride), level) / samples;

    // A slanted ray passes more bodies, though in a clumpy ring fewer than in an even one.
    float opacity = 1.0 - pow(max(1.0 - mean.a, 1e-4), pow(steepness, -0.6));
    float light = mean_light_on_rock(dot(direction, to_sun), 1.0).g / mean_light_on_rock(target_phase, 1.0).g *
                  depth_fade(range * length(ray) * per_distance);
    light *= 1.0 + 0.5 * (1.0 - steepness) * (1.0 - steepness);  // the bodies' sunlit tops hide the rest
    fragment = vec4(mean.rgb / max(mean.a, 1e-3) * sqrt(light) * opacity, mix(dimming, 1.0, opacity));
}
