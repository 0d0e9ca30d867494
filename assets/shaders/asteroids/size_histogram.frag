// Adds 1 to the bin that size_histogram.vert has chosen.
out vec4 count;

void main() {
    count = vec4(1.0);
}
