#include <fmt/core.h>

#include "compute/fractal/checks.hpp"
#include "compute/fractal/engine/deep_zoom.hpp"
#include "compute/fractal/engine/minibrot.hpp"

namespace triptych::fractal {
namespace {

bool never_cancels(double /*fraction*/) {
    return true;
}

Location location_from(const char* re, const char* im, const char* span) {
    return {BigReal::parse(re).value(), BigReal::parse(im).value(), BigReal::parse(span).value()};
}

/// A minibrot in the spiral around c = i, whose size is about the square of `distance`.
Location minibrot_near_i(const char* distance) {
    return find_minibrot(location_from("0", "1", distance), 100'000, never_cancels).value().location;
}

std::function<double()> counting_benchmark(Device& device, const Picture& picture, u64 limit) {
    return [deep_zoom = std::make_shared<DeepZoom>(device), picture, limit,
            counts = std::vector<u64>(std::size_t{picture.width} * picture.height)]() mutable {
        deep_zoom->count_rows(picture, limit, 0, counts, never_cancels);
        return static_cast<double>(counts.size());
    };
}

/// A pixel's count by direct iteration, with bits to spare.
u64 exact_count(const Picture& picture, u32 pixel, u64 limit) {
    const u32 row = pixel / picture.width;
    const Location point =
        picture.location.panned((pixel % picture.width + 0.5 - 0.5 * picture.width) / picture.height,
                                (0.5 * picture.height - row - 0.5) / picture.height);
    const BigComplex c(point.re, point.im);
    BigComplex z;
    u64 count = 0;
    for (; count < limit && norm_of(z.to_float_exp().in_scale(0)) <= 4; ++count)
        z.square_and_add(c, 128 - static_cast<long>(point.span_log2()));
    return count;
}

void check_picture(DeepZoom& deep_zoom, const Picture& picture, u64 limit, u32 stride) {
    std::vector<u64> counts(std::size_t{picture.width} * picture.height);
    deep_zoom.count_rows(picture, limit, 0, counts, never_cancels);
    // Rounding decides the count of a few pixels at the set's edge.
    std::size_t spare = 1 + counts.size() / stride / 50;
    for (u32 pixel = 0; pixel < counts.size(); pixel += stride) {
        const u64 wanted = exact_count(picture, pixel, limit);
        if (counts[pixel] != wanted && spare-- == 0)
            throw std::runtime_error(fmt::format("at a span of {}, pixel {} has the count {}, not {}",
                                                 picture.location.span.to_text(2), pixel, counts[pixel],
                                                 wanted));
    }
}

}  // namespace

std::vector<Benchmark> benchmarks() {
    return {
        {"fractal-shallow", "pixels",
         [](Device& device) {
             return counting_benchmark(device, {location_from("-0.745", "0.11", "1.024"), 1024, 1024}, 1200);
         }},
        {"fractal-spiral", "pixels",
         [](Device& device) {
             return counting_benchmark(
                 device, {location_from("-0.743643887037", "0.131825904205", "5.76e-9"), 1024, 576}, 10'000);
         }},
        {"fractal-deep", "pixels", [](Device& device) {
             return counting_benchmark(device, {minibrot_near_i("1e-500"), 1024, 576}, 1'000'000);
         }}};
}

void check_answers(Device& device) {
    DeepZoom deep_zoom(device);
    check_picture(deep_zoom, {location_from("-0.745", "0.11", "0.244"), 97, 61}, 500, 13);
    check_picture(deep_zoom, {minibrot_near_i("1e-170"), 48, 27}, 8000, 37);
}

}  // namespace triptych::fractal
