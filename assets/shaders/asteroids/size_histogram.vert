// With size_histogram.frag, counts the bodies in view that are large enough for a mesh, by their size on screen.
layout(location = 0) in vec4 sphere;
layout(location = 2) in uvec4 tags;
uniform float least_pixels;

void main() {
    float pixels = radius_in_pixels(sphere, tags.x);
    gl_Position = nowhere;
    gl_PointSize = 1.0;
    if (pixels < least_pixels || !is_in_view(sphere, pixels)) return;
    int bin = 0;
    for (float scale = size_bin_ratio; pixels >= scale * least_pixels && bin < size_bins - 1; scale *= size_bin_ratio) ++bin;
    gl_Position = vec4((float(bin) + 0.5) * 2.0 / float(size_bins) - 1.0, 0.0, 0.0, 1.0);
}
