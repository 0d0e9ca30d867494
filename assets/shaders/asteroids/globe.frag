// A gas planet: belts that eddies have stirred, and a haze that shows at the limb.
uniform vec4 globe;
uniform vec3 colour;
uniform float night_light;
in vec3 outward;
out vec4 fragment;

void main() {
    vec3 normal = normalize(outward);
    float eddies = value_noise(normal * vec3(5.0, 5.0, 16.0)) + 0.45 * value_noise(normal * vec3(17.0, 17.0, 42.0));
    float latitude = normal.z + 0.032 * eddies;
    float belts = 0.5 + 0.22 * sin(15.0 * latitude + 0.6) + 0.16 * sin(37.0 * latitude + 1.0) + 0.08 * sin(83.0 * latitude) + 0.05 * sin(191.0 * latitude);
    vec3 albedo = mix(colour * colour * vec3(0.75, 0.62, 0.55), mix(colour, vec3(0.8), 0.25) * colour, belts);
    albedo = mix(albedo, albedo.ggg * vec3(0.62, 0.72, 0.85), smoothstep(0.62, 0.98, abs(latitude)));

    vec3 position = globe.xyz + globe.w * normal;
    float sunward = dot(normal, towards_sun(position));
    float limb = 1.0 - max(-dot(normal, normalize(position)), 0.0);
    float day = max(sunward + 0.04, 0.0) * smoothstep(-0.06, 0.25, sunward);
    vec3 haze = vec3(0.3, 0.5, 0.95) * limb * limb * limb * limb * smoothstep(-0.3, 0.4, sunward);
    fragment = vec4(display(albedo * (0.55 * sunlight * day * (1.0 - 0.4 * limb * limb) + night_light * vec3(0.7, 0.8, 1.0)) + 0.55 * haze), 1.0);
}
