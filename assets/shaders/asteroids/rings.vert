// A square in the plane of Saturn's equator, which holds its rings.
uniform vec4 globe;
uniform vec3 pole;
out vec3 local;  // from the planet's centre, in its radii

void main() {
    vec2 corner = 2.4 * (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0);
    vec3 across = normalize(cross(pole, vec3(0.0, 0.0, 1.0)));
    local = corner.x * across + corner.y * cross(pole, across);
    gl_Position = to_clip * vec4(globe.xyz + globe.w * local, 1.0);
}
