// Finds the least factor on the sizes from which bodies are meshes that leaves no more than `most` of them.
uniform sampler2D histogram;
uniform float most;
out float found_scale;

void main() {
    int first_bin = size_bins - 1;
    for (float count = texelFetch(histogram, ivec2(first_bin, 0), 0).r; first_bin > 0; --first_bin) {
        count += texelFetch(histogram, ivec2(first_bin - 1, 0), 0).r;
        if (count > most) break;
    }
    found_scale = 1.0;
    for (int bin = 0; bin < first_bin; ++bin) found_scale *= size_bin_ratio;
}
