// One face of the sky's cube map: a galaxy's band with lanes of dust, and faint clouds. It holds square roots.
uniform vec3 forward, right, up;
in vec2 view;
out vec4 fragment;

float clouds(vec3 p) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.02; weight *= 0.55) {
        sum += weight * value_noise(p);
        p = 2.13 * p.yzx + 3.7;
    }
    return sum / 1.08;
}

void main() {
    vec3 ray = normalize(forward + 2.0 * (view.x * right + view.y * up));
    float broad = clouds(2.2 * ray);
    float fine = clouds(6.5 * ray + 2.5 * broad);
    float latitude = dot(ray, vec3(0.55, 0.42, 0.72)) + 0.22 * (broad - 0.5);
    float band = exp(-26.0 * latitude * latitude);
    float dust = smoothstep(0.4, 0.62, fine) * exp(-90.0 * latitude * latitude);
    vec3 light = vec3(0.0005, 0.0008, 0.002);
    light += mix(vec3(0.008, 0.011, 0.026), vec3(0.04, 0.03, 0.028), band * band) * band * (0.25 + 1.6 * fine * fine) * (1.0 - 0.9 * dust);
    light += vec3(0.002, 0.012, 0.026) * smoothstep(0.48, 0.8, broad) * 2.4 * fine * fine;
    light += vec3(0.016, 0.003, 0.014) * (1.0 - smoothstep(0.2, 0.46, broad)) * 2.0 * fine * fine;
    fragment = vec4(3.0 * sqrt(light), 1.0);
}
