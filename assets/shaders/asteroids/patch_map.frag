// A disc of one colour, premultiplied by its coverage.
flat in vec4 colour;
flat in vec4 disc;
out vec4 fragment;

void main() {
    float from_centre = length((gl_FragCoord.xy - disc.xy) / disc.zw);
    fragment = colour * clamp(0.5 + (1.0 - from_centre) * min(disc.z, disc.w), 0.0, 1.0);
}
