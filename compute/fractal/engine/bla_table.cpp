#include "compute/fractal/engine/bla_table.hpp"

#include <algorithm>

#include "compute/fractal/model/float_exp.hpp"

namespace triptych::fractal {
namespace {

/// d^2 is neglected where it is this many bits below 2 Z d. With 24, about one count in a hundred is wrong.
constexpr double tolerance_bits = 32;
/// Limits of merged skips let d pass that of a single step by a factor of up to the tree's depth.
constexpr double margin_bits = 10;
constexpr float no_limit = 1e30F;

Bla single_step(const Point& point) {
    const ComplexFloatExp z(point.z, point.exponent);
    const ComplexFloatExp a = z.doubled();
    const double limit = point.margin > 0
                             ? std::min(z.rough_log2() - tolerance_bits, point.margin_exponent - margin_bits)
                             : NO_SIZE;
    return {a.z, {1, 0}, a.exponent, 0, static_cast<float>(limit), no_limit};
}

Bla merged(const Bla& first, const Bla& then) {
    const ComplexFloatExp first_a(first.a, first.a_exponent);
    const ComplexFloatExp first_b(first.b, first.b_exponent);
    const ComplexFloatExp then_a(then.a, then.a_exponent);
    const ComplexFloatExp a = then_a * first_a;
    const ComplexFloatExp b = then_a * first_b + ComplexFloatExp(then.b, then.b_exponent);
    return {a.z,
            b.z,
            a.exponent,
            b.exponent,
            std::min(first.d_limit, static_cast<float>(then.d_limit - first_a.rough_log2())),
            std::min({first.e_limit, then.e_limit, static_cast<float>(then.d_limit - first_b.rough_log2())})};
}

}  // namespace

void BlaTable::cover(std::span<const Point> orbit) {
    for (auto block = static_cast<u32>(skips_.size() / 2); 1 + (block + 1) * SKIP_STEPS < orbit.size();
         ++block) {
        const std::span steps = orbit.subspan(1 + std::size_t{block} * SKIP_STEPS, SKIP_STEPS);
        Bla skip = single_step(steps[0]);
        for (const Point& point : steps.subspan(1)) skip = merged(skip, single_step(point));
        skips_.insert(skips_.end(), {skip, Bla{}});
        for (u32 level = 1; (block + 1) % (1U << level) == 0; ++level) {
            const u32 first = block + 1 - (1U << level);
            skip = merged(skips_[SKIP_PLACE(first, level - 1)], skip);
            skips_[SKIP_PLACE(first, level)] = skip;
        }
    }
}

}  // namespace triptych::fractal
