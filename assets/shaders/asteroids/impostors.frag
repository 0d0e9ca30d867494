// Shades a point as a small lit rock.
flat in vec3 albedo, to_sun, shine, mean_light;
flat in vec4 details;
flat in float open;
out vec4 fragment;

void main() {
    float pixels = details.x;
    vec2 disc = vec2(2.0, -2.0) * (gl_PointCoord - 0.5) * (1.0 + 0.5 / pixels);
    // A turning, lopsided outline.
    float shape = smoothstep(1.0, 2.5, pixels);
    vec2 axis = vec2(cos(details.w), sin(details.w));
    float along = dot(disc, axis);
    disc += shape * axis * along * (0.28 + 0.14 * dot(disc, vec2(-axis.y, axis.x)));
    float squared = dot(disc, disc);
    float coverage = clamp(0.5 + (1.0 - sqrt(squared)) * pixels, 0.0, 1.0);
    if (coverage < 0.1) discard;

    // A body of a pixel or two shows the mean of its lit side, so that it does not twinkle.
    vec3 normal = normalize(vec3(disc, sqrt(max(1.0 - squared, 0.0))));
    vec3 light = mix(mean_light, light_on_rock(normal, vec3(0.0, 0.0, 1.0), to_sun, details.y, shine), shape);
    fragment = vec4(display(albedo * light_in_pile(light, normal, to_sun, open)), coverage * details.z);
}
