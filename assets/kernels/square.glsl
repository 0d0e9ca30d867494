#version 430
// square.kernel in GLSL, with no guards, as the benchmark's yardstick.
layout(local_size_x = 64) in;
layout(std140, binding = 0) uniform Params { double x, y, spacing; uint max_iter, side; };
layout(std430, binding = 1) writeonly buffer Counts { uint counts[]; };

void main() {
    uint pixel = gl_GlobalInvocationID.x;
    precise double c_re = x + (double(pixel % side) + 0.5 - 0.5 * double(side)) * spacing;
    precise double c_im = y + (0.5 * double(side) - double(pixel / side) - 0.5) * spacing;
    precise double re = 0.0, im = 0.0;
    uint count = 0;
    for (; count < max_iter; ++count) {
        precise double re2 = re * re, im2 = im * im;
        if (re2 + im2 > 4.0) break;
        im = 2.0 * re * im + c_im;
        re = re2 - im2 + c_re;
    }
    counts[pixel] = count;
}
