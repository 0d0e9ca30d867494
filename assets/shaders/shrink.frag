// Averages squares of a picture's pixels, as light.
uniform sampler2D picture;
uniform int side;
out vec4 fragment;

void main() {
    ivec2 corner = side * ivec2(gl_FragCoord.xy);
    vec3 light = vec3(0.0);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) light += light_of(texelFetch(picture, corner + ivec2(x, y), 0).rgb);
    }
    fragment = vec4(srgb_of(light / float(side * side)), 1.0);
}
