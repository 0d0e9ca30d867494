// Cuts a disc from a square, and writes only its depth.
in vec2 corner;

void main() {
    if (dot(corner, corner) > 0.92) discard;
}
