// The backdrop: the nebula's cube map, dithered against banding.
uniform samplerCube nebula;
uniform vec3 forward, right, up;
uniform vec2 corner;  // of the tile, in the whole picture
in vec2 view;
out vec4 fragment;

void main() {
    vec3 root = textureLod(nebula, forward + view.x * right + view.y * up, 0.0).rgb / 3.0;
    float dither = fract(dot(mod(gl_FragCoord.xy + corner, 1024.0), vec2(0.7548777, 0.5698403))) - 0.5;
    fragment = vec4(root * sqrt(exposure) + dither / 255.0, 1.0);
}
