// Saturn's rings, with the planet's shadow on them.
uniform vec4 globe;
uniform vec3 pole;
uniform float flattening;
uniform float night_light;
in vec3 local;
out vec4 fragment;

// The distance, in the planet's radii, by which a ray from this point misses its centre.
float miss(vec3 direction) {
    float stretch = flattening / (1.0 - flattening);
    vec3 ray = normalize(direction + stretch * dot(direction, pole) * pole);
    return dot(local, ray) > 0.0 ? 2.0 : length(cross(local, ray));
}

void main() {
    float radius = length(local);
    float opacity = ring_opacity(radius, fwidth(radius));
    vec3 position = globe.xyz + globe.w * local;
    vec3 to_eye = -normalize(position);
    // Far from the camera's target, the depth buffer cannot tell the rings from the planet.
    if (opacity < 0.01 || miss(to_eye) < 0.99) discard;
    vec3 to_sun = towards_sun(position);
    // From the unlit side, only what the thinner rings let through is seen.
    float light = dot(to_sun, pole) * dot(to_eye, pole) > 0.0 ? 0.5 + abs(dot(to_sun, pole)) : 0.45 - 0.36 * opacity;
    vec3 albedo = mix(vec3(0.3, 0.27, 0.24), vec3(0.62, 0.5, 0.33), opacity * opacity);
    fragment = vec4(display(albedo * (light * smoothstep(0.985, 1.015, miss(to_sun)) + night_light)), opacity);
}
