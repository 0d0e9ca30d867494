uniform samplerCube nebula;
uniform vec3 forward, right, up;
in vec2 view;
out vec4 fragment;

void main() {
    vec3 root = textureLod(nebula, forward + view.x * right + view.y * up, 0.0).rgb / 3.0;
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    fragment = vec4(root * sqrt(exposure) + dither / 255.0, 1.0);
}
