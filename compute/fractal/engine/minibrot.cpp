// The first iterate of a small disc that covers 0 gives the period. Newton's method on z_period(c) = 0 then
// finds the nucleus.
#include "compute/fractal/engine/minibrot.hpp"

#include <algorithm>
#include <numbers>

namespace triptych::fractal {
namespace {

constexpr int max_newton_steps = 64;
constexpr int max_starts = 24;
constexpr int max_candidates = 16;
constexpr u64 iterations_between_polls = 64;
/// The nucleus is placed to this many bits below the minibrot's size.
constexpr double settled_bits = 48;

long bits_for(double size_log2) {
    return 128 + static_cast<long>(std::max(0.0, -size_log2));
}

class Search {
public:
    Search(const Location& around, const ProgressCallback& patience)
        : around_(around), centre_(around.re, around.im), span_(around.span_log2()), patience_(patience) {}

    /// Newton's method may stray from any one start, so others follow on a spiral.
    std::optional<Minibrot> run(u64 max_period) {
        constexpr double golden_angle = 2.399963;
        for (int i = 0; i < max_starts && !is_cancelled_; ++i) {
            const std::complex<double> offset =
                std::polar(0.5 * sqrt(static_cast<double>(i) / max_starts), i * golden_angle);
            const Location start = around_.panned(offset.real(), offset.imag());
            if (std::optional<Minibrot> found = search_from({start.re, start.im}, max_period)) return found;
        }
        return std::nullopt;
    }

private:
    std::optional<Minibrot> search_from(const BigComplex& start, u64 max_period) {
        BigComplex z;
        ComplexFloatExp slope;
        ComplexFloatExp multiplier(1);
        // Of the candidates so far; after the first few, only one nearer to 0 promises more.
        double nearest = 2;
        for (u64 period = 1, candidates = 0; period <= max_period && candidates < max_candidates; ++period) {
            slope = (z.wide() * slope).doubled() + ComplexFloatExp(1);
            z.square_and_add(start, bits_for(span_));
            const double size = z.wide().rough_log2();
            // Deep inside the set the orbit has settled, and nothing new will come.
            const bool has_settled = multiplier.exponent < 2 * span_ - 128;
            multiplier = (multiplier * z.wide()).doubled();
            if (size > 2 || has_settled || !goes_on(period, 0.1 * slope.exponent / std::max(1.0, -span_)))
                break;
            if (size > slope.rough_log2() + span_ - 1 ||
                (candidates >= max_candidates / 2 && size > nearest - 0.25))
                continue;
            nearest = std::min(nearest, size);
            ++candidates;
            if (std::optional<Minibrot> found = refine(start, period)) return found;
        }
        return std::nullopt;
    }

    bool goes_on(u64 step, double share) {
        if (step % iterations_between_polls == 1) is_cancelled_ |= !patience_(std::clamp(share, 0.0, 1.0));
        return !is_cancelled_;
    }

    std::optional<Minibrot> refine(BigComplex c, u64 period) {
        long bits = bits_for(span_);
        for (int round = 0; round < max_newton_steps; ++round) {
            BigComplex z;
            BigComplex slope;
            ComplexFloatExp multiplier(1);  // the product of 2 z along the orbit, without its start
            ComplexFloatExp bend;           // the second derivative of z by c
            ComplexFloatExp twist;          // the derivative of the multiplier by c
            for (u64 step = 1;; ++step) {
                slope.differentiate(z, bits);
                z.square_and_add(c, bits);
                const ComplexFloatExp rough_z = z.wide();
                // Within a component whose period divides this one, z is 0 here as well.
                if (period % step == 0 && (rough_z * multiplier).rough_log2() < -8) period = step;
                if (step == period) break;
                // Each round doubles the bits that are right, so a dozen nearly always do.
                const double share = (round + static_cast<double>(step) / static_cast<double>(period)) / 12;
                if (rough_z.exponent > 8 || !goes_on(step, 0.1 + 0.9 * share)) return std::nullopt;
                const ComplexFloatExp rough_slope = slope.wide();
                bend = (rough_z * bend + rough_slope * rough_slope).doubled();
                twist = (rough_z * twist + rough_slope * multiplier).doubled();
                multiplier = (multiplier * rough_z).doubled();
            }
            if (slope.wide().exponent == NO_SIZE || multiplier.exponent == NO_SIZE) return std::nullopt;
            const ComplexFloatExp size = (slope.wide() * multiplier).inverse();
            const double change = z.wide().rough_log2() - slope.wide().rough_log2();
            const bool had_enough_bits = bits >= bits_for(size.rough_log2()) - 32;
            bits = std::max(bits, bits_for(size.rough_log2()));
            c.take_newton_step(z, slope, bits);
            if (ComplexFloatExp(c.re.minus(centre_.re), c.im.minus(centre_.im)).rough_log2() > span_ + 2)
                return std::nullopt;
            if (!had_enough_bits || change >= size.rough_log2() - settled_bits) continue;
            // This is about 0 for a cardioid, and about -1 for a disc on one.
            const ComplexFloatExp shape =
                size * (bend * slope.wide().doubled().inverse() + twist * multiplier.inverse());
            if (period == 1 || shape.rough_log2() > -1) break;
            return Minibrot{period, framing(c, size)};
        }
        return std::nullopt;
    }

    [[nodiscard]] Location framing(const BigComplex& nucleus, const ComplexFloatExp& size) const {
        constexpr double span_in_sizes = 5;
        return {nucleus.re, nucleus.im,
                BigReal(span_in_sizes * sqrt(norm_of(size.z)), 64).times_power(2, size.exponent),
                std::atan2(size.z.im, size.z.re) * 180 / std::numbers::pi, around_.is_mirrored};
    }

    const Location& around_;
    BigComplex centre_;
    double span_;  // its binary logarithm
    const ProgressCallback& patience_;
    bool is_cancelled_ = false;
};

}  // namespace

std::optional<Minibrot> find_minibrot(const Location& around, u64 max_period,
                                      const ProgressCallback& patience) {
    return Search(around, patience).run(max_period);
}

}  // namespace triptych::fractal
