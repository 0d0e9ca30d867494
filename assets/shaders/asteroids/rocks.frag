// Lights a rock's mesh, with the bumps and craters of the regolith texture.
uniform sampler2D regolith;  // slopes along both axes, and brightness
in vec3 surface, smooth_normal, view_ray, position;
in float hollow, open, firelit;
flat in vec3 albedo, to_sun, shine, traits;
flat in float sunlit;
out vec4 fragment;

void main() {
    // The texture is cast along the rock's three axes.
    vec3 plain = normalize(smooth_normal);
    vec3 weights = plain * plain;
    weights *= weights;
    weights *= weights;
    weights /= weights.x + weights.y + weights.z;
    vec3 p = surface * (0.3 + 0.16 * traits.y) + 7.0 * traits;
    vec3 x = texture(regolith, p.yz).xyz - 0.5;
    vec3 y = texture(regolith, p.zx).xyz - 0.5;
    vec3 z = texture(regolith, p.xy).xyz - 0.5;
    vec3 slope = weights.x * vec3(0.0, x.xy) + weights.y * vec3(y.y, 0.0, y.x) + weights.z * vec3(z.xy, 0.0);
    vec3 normal = normalize(plain - 2.6 * (slope - plain * dot(slope, plain)));
    float brightness = (1.0 + 1.5 * dot(weights, vec3(x.z, y.z, z.z))) * (1.0 - 0.35 * hollow);

    // Bumps beyond the terminator lie in the rock's own shadow.
    float reached = sunlit * unshadowed(position) * smoothstep(-0.18, 0.12, dot(plain, to_sun));
    vec3 light = light_on_rock(normal, -normalize(view_ray), to_sun, reached, shine);
    light = light_in_pile(light, normal, to_sun, open) + firelit * vec3(1.0, 0.3, 0.06);
    fragment = vec4(display(albedo * brightness * light), 1.0);
}
