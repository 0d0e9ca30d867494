// Lays up to three coloured pictures over each other, wherever they lie in the view.
uniform sampler2D layers[3];
uniform vec2 centres[3];  // where the view's centre and axes fall in each
uniform vec2 rights[3];
uniform vec2 ups[3];
uniform int layer_count;
uniform bool has_deep_colour;  // the target has more than 8 bits
uniform float fade;    // how far the last layer has faded in
uniform float spread;  // if not 0, a pixel is the mean of four points this far from its centre
in vec2 view;
out vec4 fragment;

vec3 lay_over(vec3 behind, sampler2D layer, int i) {
    vec2 at = centres[i] + view.x * rights[i] + view.y * ups[i];
    vec4 colour;
    if (spread == 0.0) {
        colour = textureLod(layer, at, 0.0);
    } else {
        vec2 rising = spread * (rights[i] + ups[i]);
        vec2 falling = spread * (rights[i] - ups[i]);
        colour = 0.25 * (textureLod(layer, at + rising, 0.0) + textureLod(layer, at - rising, 0.0) +
                         textureLod(layer, at + falling, 0.0) + textureLod(layer, at - falling, 0.0));
    }
    float inside = 0.5 - max(abs(at.x - 0.5), abs(at.y - 0.5));
    // Beyond all pictures, while new ones are on their way, an edge is drawn out and dimmed.
    if (i == 0) return colour.rgb * (inside < -0.002 ? 0.35 : 1.0);
    float weight = step(0.0, inside);
    if (i == layer_count - 1 && fade < 1.0) weight = fade * smoothstep(0.0, 0.25 * (1.0 - fade), inside);
    return behind * (1.0 - weight * colour.a) + weight * colour.rgb;
}

void main() {
    vec3 light = vec3(0.0);
    if (layer_count > 0) light = lay_over(light, layers[0], 0);
    if (layer_count > 1) light = lay_over(light, layers[1], 1);
    if (layer_count > 2) light = lay_over(light, layers[2], 2);
    // The sRGB curve from three square roots, to within one level in 255.
    vec3 half_power = sqrt(light);
    vec3 quarter_power = sqrt(half_power);
    vec3 curve = 0.662003 * half_power + 0.684122 * quarter_power - 0.323584 * sqrt(quarter_power) - 0.022541 * light;
    fragment = vec4(mix(curve, 12.92 * light, step(light, vec3(0.0031308))), 1.0);
    if (has_deep_colour) fragment.rgb = srgb_of(light);
}
