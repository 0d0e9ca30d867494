layout(location = 3) in vec3 direction;
uniform vec4 globe;
out vec3 way;

void main() {
    way = direction;
    gl_Position = to_clip * vec4(globe.xyz + globe.w * direction, 1.0);
}
