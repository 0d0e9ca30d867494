// Each body as a disc that faces the sun. It lies behind the body's centre, so that it spares the body's own day side.
layout(location = 0) in vec4 sphere;
layout(location = 2) in uvec4 tags;
layout(location = 4) in uvec4 motion;
out vec2 corner;

void main() {
    float radius = sphere.w * drawn_share(sphere, motion) * magnification * per_distance / shaded.w;
    vec3 centre = (to_sun_map * vec4((sphere.xyz - eye) * per_distance, 1.0)).xyz;
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position = vec4(centre.xy + corner * radius, max(centre.z + 0.4 * radius / sun_map_depth, -1.0), 1.0);
    if (radius_in_pixels(sphere, tags.x) <= 0.0) gl_Position = nowhere;
}
