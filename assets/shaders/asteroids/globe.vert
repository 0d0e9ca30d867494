// Places the sphere mesh as a planet. `globe` is its centre and radius.
layout(location = 3) in vec3 direction;
uniform vec4 globe;
out vec3 outward;

void main() {
    outward = direction;
    gl_Position = to_clip * vec4(globe.xyz + globe.w * direction, 1.0);
}
