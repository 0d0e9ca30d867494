// The world's part of `triptych bench` and `triptych selftest`.

#include <fmt/core.h>

#include "app/worlds/fractal/world.hpp"
#include "compute/fractal/engine.hpp"

namespace triptych::fractal {
namespace {

std::function<double()> counting(Device& device, const Raster& raster) {
    return [engine = std::shared_ptr(make_engine(device)), raster,
            counts = std::vector<u64>(std::size_t{raster.width} * raster.height)]() mutable {
        engine->count(raster, 0, counts);
        return static_cast<double>(counts.size());
    };
}

u64 plain_count(double c_re, double c_im, u64 limit) {
    u64 count = 0;
    for (double re = 0, im = 0; count < limit && re * re + im * im <= 4; ++count) {
        const double next = re * re - im * im + c_re;
        im = 2 * re * im + c_im;
        re = next;
    }
    return count;
}

}  // namespace

std::vector<Benchmark> benchmarks() {
    return {{"fractal-shallow", "pixels",
             [](Device& device) { return counting(device, {-0.745, 0.11, 0.001, 1200, 1024, 1024}); }},
            {"fractal-spiral", "pixels", [](Device& device) {
                 return counting(device, {-0.743643887037, 0.131825904205, 1e-11, 10'000, 1024, 576});
             }}};
}

void check_answers(Device& device) {
    const Raster raster{-0.745, 0.11, 0.004, 1500, 97, 61};
    std::vector<u64> counts(std::size_t{raster.width} * raster.height);
    make_engine(device)->count(raster, 0, counts);
    for (u32 pixel = 0; pixel < counts.size(); ++pixel) {
        const u64 wanted = plain_count(pixel_re(raster, pixel % raster.width),
                                       pixel_im(raster, pixel / raster.width), raster.max_iterations);
        if (counts[pixel] != wanted)
            throw std::runtime_error(
                fmt::format("pixel {} has the count {}, not {}", pixel, counts[pixel], wanted));
    }
}

}  // namespace triptych::fractal
