uniform bool is_planet;
in vec2 disc;
flat in vec3 right, up, albedo, grain;
flat in vec3 details;
out vec4 fragment;

// Smooth lumps over a body's surface, different for each body.
vec3 lumps(vec3 normal, float frequency) {
    vec3 p = normal * frequency + 40.0 * grain;
    return sin(p.yzx + 1.7 * sin(1.13 * p.zxy + p));
}

void main() {
    float pixels = details.x;
    float off_centre = length(disc);
    vec3 sideways = disc.x * right + disc.y * up;
    float roughness = is_planet ? 0.0 : smoothstep(1.5, 6.0, pixels);
    float outline = 1.0 - roughness * 0.045 * (1.5 + dot(lumps(sideways / max(off_centre, 1e-4), 1.9), vec3(0.5)));
    float coverage = clamp(0.5 + (outline - off_centre) * pixels, 0.0, 1.0);
    if (coverage < 0.08) discard;

    float facing = sqrt(max(1.0 - off_centre * off_centre / (outline * outline), 0.0));
    vec3 towards_eye = cross(right, up);
    vec3 normal = normalize(sideways / outline + facing * towards_eye);
    vec3 colour = albedo;
    if (is_planet) {
        float latitude = normal.z + 0.012 * sin(9.0 * normal.x + 23.0 * normal.z);
        float belts = 0.5 + 0.25 * sin(17.0 * latitude) + 0.17 * sin(41.0 * latitude + 1.0) + 0.08 * sin(97.0 * latitude);
        colour = mix(vec3(0.72, 0.5, 0.34), vec3(0.96, 0.87, 0.7), belts);
    } else if (roughness > 0.0) {
        vec3 coarse = lumps(normal, 2.7);
        vec3 fine = lumps(normal, 8.0) * smoothstep(5.0, 16.0, pixels);
        colour *= 1.0 + roughness * (0.07 * coarse.x + 0.04 * fine.y);
        normal = normalize(normal + roughness * (0.2 * coarse + 0.09 * fine));
    }

    // A body of a pixel or two shows the mean of its lit side, so that it does not twinkle.
    float lit = mix(0.33 + 0.3 * dot(towards_eye, sun), max(dot(normal, sun), 0.0), smoothstep(0.75, 2.5, pixels));
    vec3 light = vec3(1.25, 1.18, 1.05) * lit * details.y + vec3(0.03, 0.04, 0.07) * (is_planet ? 0.3 : 1.0 + 2.0 * facing);
    fragment = vec4(colour * sqrt(light) * details.z, coverage);
}
