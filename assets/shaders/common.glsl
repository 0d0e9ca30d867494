// Put in front of every shader.

// Towards the light of the asteroid world.
const vec3 sun = vec3(0.25, -0.85, 0.4637);

// Three numbers from 0 to 1 that look independent.
vec3 scatter(uint x) {
    x = (x ^ (x >> 16)) * 0x45D9F3Bu + 0x9E3779B9u;
    x = (x ^ (x >> 16)) * 0x45D9F3Bu;
    x ^= x >> 16;
    return vec3(uvec3(x, x >> 10, x >> 20) & 1023u) / 1023.0;
}

// The colour of a bucket of the hash grid.
vec3 bucket_colour(uint index) {
    vec3 random = scatter(index);
    return (0.56 + 0.42 * cos(6.2832 * (random.x + vec3(0.0, 0.33, 0.67)))) * (0.8 + 0.2 * random.y);
}

// Dims what is far behind the camera's target, as a cue of depth. Lengths are in the camera's distances.
float depth_fade(float from_eye, float range) {
    return mix(1.0, 0.35, smoothstep(-0.6, 1.0, (from_eye - 1.0) / max(range, 0.3)));
}
