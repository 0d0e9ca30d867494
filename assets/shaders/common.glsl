// Put in front of every shader.

// Three numbers from 0 to 1 that look independent.
vec3 scatter(uint x) {
    x = (x ^ (x >> 16u)) * 0x45D9F3Bu + 0x9E3779B9u;
    x = (x ^ (x >> 16u)) * 0x45D9F3Bu;
    x ^= x >> 16u;
    return vec3(uvec3(x, x >> 10u, x >> 20u) & 1023u) / 1023.0;
}

vec3 light_of(vec3 srgb) {
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, step(srgb, vec3(0.04045)));
}

vec3 srgb_of(vec3 light) {
    return mix(1.055 * pow(max(light, 1e-9), vec3(1.0 / 2.4)) - 0.055, 12.92 * light, step(light, vec3(0.0031308)));
}
