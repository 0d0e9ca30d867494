
// square.kernel in OpenCL C or CUDA, after their prelude, with no guards, as the benchmark's yardstick.
typedef struct {
    f64 x;
    f64 y;
    f64 step;
    u32 max_iter;
    u32 side;
} Inputs;

KERNEL void triptych_main(Inputs in, GLOBAL u32* counts) {
    const u32 pixel = GLOBAL_ID(0, x);
    const double c_re = in.x + (pixel % in.side + 0.5 - 0.5 * in.side) * in.step;
    const double c_im = in.y + (0.5 * in.side - pixel / in.side - 0.5) * in.step;
    double re = 0, im = 0;
    u32 count = 0;
    while (count < in.max_iter) {
        const double re2 = re * re, im2 = im * im;
        if (re2 + im2 > 4) break;
        im = 2 * re * im + c_im;
        re = re2 - im2 + c_re;
        ++count;
    }
    counts[pixel] = count;
}
