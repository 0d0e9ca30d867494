// Put in front of every shader.

// Three numbers from 0 to 1 that look independent.
vec3 scatter(uint x) {
    x = (x ^ (x >> 16)) * 0x45D9F3Bu + 0x9E3779B9u;
    x = (x ^ (x >> 16)) * 0x45D9F3Bu;
    x ^= x >> 16;
    return vec3(uvec3(x, x >> 10, x >> 20) & 1023u) / 1023.0;
}
