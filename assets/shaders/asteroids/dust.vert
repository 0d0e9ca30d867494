// The particles that left a hit together with a body, a little slower or faster than it. The first are clouds, and the rest grit.
layout(location = 0) in vec4 body;  // its position and radius
layout(location = 1) in vec4 way_and_frames;
layout(location = 2) in vec4 strength_heat_id;
flat out vec4 colour;  // premultiplied
flat out vec3 wisps;
out vec2 corner;

const int clouds = 4;

void main() {
    int particle = gl_VertexID / 6;
    int index = gl_VertexID % 6;
    corner = vec2(index == 1 || index >= 4, index == 2 || index == 3 || index == 5) * 2.0 - 1.0;
    uint seed = 64u * uint(strength_heat_id.z) + 2u * uint(particle);
    vec3 random = scatter(seed);
    vec3 aside = scatter(seed + 1u) - 0.5003;
    bool is_cloud = particle < clouds;
    float strength = strength_heat_id.x;
    float heat = strength_heat_id.y;
    float frames = way_and_frames.w;

    // Most of the dust of a fast body stays far behind it, near the hit.
    vec3 way = way_and_frames.xyz / (1.0 + length(way_and_frames.xyz) / (600.0 * body.w));
    float flown = length(way);
    float fast = smoothstep(0.1, 0.6, flown / (body.w * max(frames, 1.0)));
    float pace = mix(0.25, 0.06, fast) + (is_cloud ? 0.75 : 1.5) * pow(random.x + 1e-3, 1.0 + 1.5 * fast);
    flown *= pace;
    float burst = body.w * (1.3 + 9.0 * min(heat, 1.0) * (1.0 - exp(-0.3 * frames)));
    vec3 centre = body.xyz - (1.0 - pace) * way + normalize(aside) * random.y * (burst + (is_cloud ? 0.25 : 0.3) * flown);
    float from_eye = length(centre);
    vec3 to_sun = towards_sun(centre);

    float radius = is_cloud ? min(body.w * (2.2 + 2.5 * min(heat, 1.0)) + 0.4 * flown, (6.0 + 5.0 * fast) * body.w) : body.w * (0.04 + 0.09 * random.z * random.z);
    float least = 1.1 * supersampling * pixel * from_eye;
    float opacity = is_cloud ? 0.2 * strength * min(0.3 + 0.12 * frames, 1.0) : min(2.0 * strength, 1.0) * min(radius / least, 1.0);
    if (particle == 2 || particle == 3) opacity *= smoothstep(0.5, 0.9, strength);
    opacity *= smoothstep(1.0, 4.0, from_eye / radius);
    radius = max(radius, least);

    // Dust scatters forwards, and a cloud is large enough to be partly in shadow.
    vec3 across = 0.5 * radius * normalize(cross(to_sun, aside));
    vec3 along = cross(to_sun, across);
    vec3 lit = centre + radius * to_sun;
    float sunlit = 0.25 * (unshadowed(lit + across) + unshadowed(lit - across) + unshadowed(lit + along) + unshadowed(lit - along));
    float forwards = 0.5 + 0.5 * dot(centre / from_eye, to_sun);
    vec3 light = sunlight * sunlit * sunlit_fraction(centre, to_sun) * (0.45 + (is_cloud ? 0.9 * forwards * forwards : 0.0)) + vec3(0.07, 0.09, 0.15);
    vec3 glow = heat * mix(vec3(1.0, 0.25, 0.05), vec3(1.0, 0.55, 0.22), min(heat, 1.0)) * (is_cloud ? 0.16 : 4.0 * random.z);
    colour = vec4(display(vec3(0.4, 0.3, 0.21) * light), 1.0) * min(opacity, 1.0) + vec4(glow * exposure, 0.0);
    wisps = vec3(random.yz, is_cloud ? 1.0 : 0.0);

    // It is drawn in front of the rocks that it touches.
    gl_Position = to_clip * vec4(centre * max(1.0 - 0.6 * radius / from_eye, 0.0), 1.0);
    gl_Position.xy += corner * radius / from_eye * clip_scale * gl_Position.w;
    if (max(colour.a, colour.r) < (is_cloud ? 0.012 : 0.08)) gl_Position = nowhere;
}
