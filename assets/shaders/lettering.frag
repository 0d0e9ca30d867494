// A line of text, with a dark outline that keeps it legible over bright things.
uniform sampler2D ink;
uniform vec2 outline;  // its width, as a fraction of the texture
uniform vec4 colour;
in vec2 place;
out vec4 fragment;

void main() {
    float letter = texture(ink, place).r;
    float around = 0.0;
    for (int i = 0; i < 9; ++i) around += texture(ink, place + outline * vec2(i % 3 - 1, i / 3 - 1)).r;
    float opacity = mix(min(0.3 * around, 0.65), 1.0, letter);
    fragment = vec4(colour.rgb * letter / max(opacity, 1e-3), colour.a * opacity);
}
