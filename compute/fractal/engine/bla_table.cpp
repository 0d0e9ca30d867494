#include "compute/fractal/engine/bla_table.hpp"

#include <algorithm>

#include "compute/fractal/model/float_exp.hpp"

namespace triptych::fractal {
namespace {

/// delta_z^2 is neglected where it is this many bits below 2 Z delta_z. With 24, about one count in a hundred
/// is wrong.
constexpr double tolerance_bits = 32;
/// Limits of merged BLAs let delta_z pass that of a single step by a factor of up to the tree's depth.
constexpr double margin_bits = 10;
constexpr float no_limit = 1e30F;

Bla single_step(const OrbitPoint& point) {
    const ComplexFloatExp z(point.z, point.exponent);
    const ComplexFloatExp a = z.doubled();
    const double limit = point.margin > 0
                             ? std::min(z.approx_log2() - tolerance_bits, point.margin_exponent - margin_bits)
                             : ZERO_EXPONENT;
    return {a.z, {1, 0}, a.exponent, 0, static_cast<float>(limit), no_limit};
}

Bla merged(const Bla& first, const Bla& second) {
    const ComplexFloatExp first_a(first.a, first.a_exponent);
    const ComplexFloatExp first_b(first.b, first.b_exponent);
    const ComplexFloatExp second_a(second.a, second.a_exponent);
    const ComplexFloatExp a = second_a * first_a;
    const ComplexFloatExp b = second_a * first_b + ComplexFloatExp(second.b, second.b_exponent);
    return {a.z,
            b.z,
            a.exponent,
            b.exponent,
            std::min(first.delta_z_limit, static_cast<float>(second.delta_z_limit - first_a.approx_log2())),
            std::min({first.delta_c_limit, second.delta_c_limit,
                      static_cast<float>(second.delta_z_limit - first_b.approx_log2())})};
}

}  // namespace

void BlaTable::extend_to(std::span<const OrbitPoint> orbit) {
    for (auto block = static_cast<u32>(entries_.size() / 2); 1 + (block + 1) * BLA_STEPS < orbit.size();
         ++block) {
        const std::span steps = orbit.subspan(1 + std::size_t{block} * BLA_STEPS, BLA_STEPS);
        Bla bla = single_step(steps[0]);
        for (const OrbitPoint& point : steps.subspan(1)) bla = merged(bla, single_step(point));
        entries_.insert(entries_.end(), {bla, Bla{}});
        for (u32 level = 1; (block + 1) % (1U << level) == 0; ++level) {
            const u32 first = block + 1 - (1U << level);
            bla = merged(entries_[BLA_INDEX(first, level - 1)], bla);
            entries_[BLA_INDEX(first, level)] = bla;
        }
    }
}

}  // namespace triptych::fractal
