// Places the sphere mesh as a built-in planet, which is flattened along its pole.
layout(location = 3) in vec3 direction;
uniform vec4 globe;
uniform vec3 pole;
uniform float flattening;
out vec3 outward;

void main() {
    outward = direction;
    gl_Position = to_clip * vec4(globe.xyz + globe.w * (direction - flattening * dot(direction, pole) * pole), 1.0);
}
