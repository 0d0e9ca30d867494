#include "compute/fractal/engine/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace triptych::fractal {
namespace {

constexpr Point origin{{0, 0}, 0.5, 0, 3};
/// Pixels are rebased at the end of the orbit, which costs time, and there they are tested for cycles.
constexpr std::size_t direct_length = 64;
constexpr std::size_t least_length = 256;
/// Each step's error is this many bits below what a pixel's width has grown to.
constexpr double guard_bits = 64;

}  // namespace

Reference::Reference()
    : finest_pixel_(NO_SIZE), is_direct_(true), is_complete_(true), orbit_(direct_length + 1, origin) {
    table_.cover(orbit_);
}

Reference::Reference(BigComplex c, double finest_pixel)
    : c_(std::move(c)), finest_pixel_(finest_pixel), orbit_{origin} {}

bool Reference::CycleSearch::is_attracted(const ComplexFloatExp& z, std::size_t index) {
    const double size = z.rough_log2();
    // Only a cycle that clearly contracts has room around it for the rounding of a rebase. An orbit that has
    // been nearer to 0 meanwhile may merely be passing a repelling cycle for the second time.
    const bool is_back = growth < remembered.growth - 1 && (z - remembered.z).rough_log2() < size - 44 &&
                         nearest.z.rough_log2() > size - 0.01;
    if (size < nearest.z.rough_log2()) nearest = {z, growth};
    if (std::has_single_bit(index)) remembered = std::exchange(nearest, {ComplexFloatExp(1e9)});
    growth += 1 + z.exponent + std::log2(std::max(norm_of(z.z), 0.25)) / 2;
    return is_back;
}

void Reference::step() {
    slope_ = (rough_z_ * slope_).doubled() + ComplexFloatExp(1);
    // Pixels drift from the orbit as fast as its own errors grow, so later steps need ever fewer bits.
    const double bits = guard_bits - finest_pixel_ - std::max(0, slope_.exponent);
    z_.square_and_add(c_, 64 * std::max(2L, static_cast<long>(bits / 64) + 1));
    rough_z_ = z_.wide();

    const bool is_tiny = rough_z_.exponent < TINY_SIZE;
    const double norm = norm_of(rough_z_.in_scale(0));
    const ComplexFloatExp margin = fabs(4 - norm) > 0x1p-12 ? ComplexFloatExp(4 - norm) : z_.margin();
    orbit_.push_back({is_tiny ? rough_z_.z : rough_z_.in_scale(0), margin.z.re,
                      is_tiny ? rough_z_.exponent : 0, margin.exponent});
    is_complete_ = norm > 16 || cycle_.is_attracted(rough_z_, orbit_.size() - 1);
}

// A rebase rounds z to 53 bits. That is harmless once Z is no more than a few thousand pixels' images from 0,
// which it is after one period of any nucleus that near.
bool Reference::may_end(double pixel) const {
    return is_complete_ || (orbit_.size() > least_length && rough_z_.exponent < slope_.exponent + pixel + 12);
}

bool Reference::extend(double pixel, u64 limit, const ProgressCallback& patience) {
    const auto steps_between_looks =
        static_cast<std::size_t>(std::clamp(4e6 / (64 - std::min(finest_pixel_, 0.0)), 8.0, 4096.0));
    bool goes_on = true;
    while (goes_on && orbit_.size() <= limit && !may_end(pixel)) {
        if (orbit_.size() == max_points)
            throw std::length_error(fmt::format(
                "this view needs a reference orbit of more than {} iterations; lower max_iterations",
                max_points));
        step();
        if (orbit_.size() % steps_between_looks != 0) continue;
        const double share = std::max(static_cast<double>(orbit_.size()) / static_cast<double>(limit),
                                      -slope_.exponent / pixel);
        goes_on = patience(std::clamp(share, 0.0, 1.0));
    }
    table_.cover(orbit_);
    return goes_on;
}

}  // namespace triptych::fractal
