#include "compute/fractal/engine/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace triptych::fractal {
namespace {

constexpr OrbitPoint origin{{0, 0}, 0.5, 0, 3};
/// The length of the orbit of 0. Pixels are rebased at the end of an orbit, which costs time, and there they
/// are tested for cycles.
constexpr std::size_t direct_length = 64;
constexpr std::size_t min_length = 256;
/// Each step's error is this many bits below what a pixel's width has grown to.
constexpr double guard_bits = 64;

}  // namespace

ReferenceOrbit::ReferenceOrbit()
    : finest_pixel_(ZERO_EXPONENT), is_direct_(true), is_complete_(true), orbit_(direct_length + 1, origin) {
    table_.extend_to(orbit_);
}

ReferenceOrbit::ReferenceOrbit(BigComplex c, double finest_pixel)
    : c_(std::move(c)), finest_pixel_(finest_pixel), orbit_{origin} {}

bool ReferenceOrbit::CycleSearch::is_attracted(const ComplexFloatExp& z, std::size_t index) {
    const double size = z.approx_log2();
    // Only a cycle that clearly contracts has room around it for the rounding of a rebase. An orbit that has
    // been nearer to 0 meanwhile may merely be passing a repelling cycle for the second time.
    const bool is_back = growth < remembered.growth - 1 && (z - remembered.z).approx_log2() < size - 44 &&
                         nearest.z.approx_log2() > size - 0.01;
    if (size < nearest.z.approx_log2()) nearest = {z, growth};
    if (std::has_single_bit(index)) remembered = std::exchange(nearest, {ComplexFloatExp(1e9)});
    growth += 1 + z.exponent + std::log2(std::max(norm_of(z.z), 0.25)) / 2;
    return is_back;
}

void ReferenceOrbit::step() {
    derivative_ = (z_approx_ * derivative_).doubled() + ComplexFloatExp(1);
    // Pixels drift from the orbit as fast as its own errors grow, so later steps need ever fewer bits.
    const double bits = guard_bits - finest_pixel_ - std::max(0, derivative_.exponent);
    z_.square_and_add(c_, 64 * std::max(2L, static_cast<long>(bits / 64) + 1));
    z_approx_ = z_.to_float_exp();

    const bool is_tiny = z_approx_.exponent < TINY_EXPONENT;
    const double norm = norm_of(z_approx_.in_scale(0));
    const ComplexFloatExp margin = fabs(4 - norm) > 0x1p-12 ? ComplexFloatExp(4 - norm) : z_.margin();
    orbit_.push_back({is_tiny ? z_approx_.z : z_approx_.in_scale(0), margin.z.re,
                      is_tiny ? z_approx_.exponent : 0, margin.exponent});
    is_complete_ = norm > 16 || cycle_.is_attracted(z_approx_, orbit_.size() - 1);
}

// A rebase rounds z to 53 bits. That is harmless once Z is no more than a few thousand pixels' images from 0,
// which it is after one period of any nucleus that near.
bool ReferenceOrbit::may_end(double pixel) const {
    return is_complete_ ||
           (orbit_.size() > min_length && z_approx_.exponent < derivative_.exponent + pixel + 12);
}

bool ReferenceOrbit::extend(double pixel, u64 limit, const ProgressCallback& progress) {
    const auto steps_between_looks =
        static_cast<std::size_t>(std::clamp(4e6 / (64 - std::min(finest_pixel_, 0.0)), 8.0, 4096.0));
    bool is_wanted = true;
    while (is_wanted && orbit_.size() <= limit && !may_end(pixel)) {
        if (orbit_.size() == max_points)
            throw std::length_error(fmt::format(
                "this view needs a reference orbit of more than {} iterations; lower max_iterations",
                max_points));
        step();
        if (orbit_.size() % steps_between_looks != 0) continue;
        const double fraction = std::max(static_cast<double>(orbit_.size()) / static_cast<double>(limit),
                                         -derivative_.exponent / pixel);
        is_wanted = progress(std::clamp(fraction, 0.0, 1.0));
    }
    table_.extend_to(orbit_);
    return is_wanted;
}

}  // namespace triptych::fractal
