#include "compute/fractal/engine/step/step_search.hpp"

#include <algorithm>

#include "compute/fractal/engine/step/skips.hpp"

namespace triptych::fractal {
namespace {

/// The most that a found skew may squeeze a view.
constexpr double least_found_stretch = 1e-5;

double determinant_of(const WideMatrix& m) {
    return m.entries[0] * m.entries[3] - m.entries[1] * m.entries[2];
}

/// The binary logarithm of the factor by which a matrix scales lengths, in the geometric mean.
double mean_stretch(const WideMatrix& m) {
    return m.exponent + std::log2(std::max(fabs(determinant_of(m)), 1e-300)) / 2;
}

WideMatrix inverse_of(const WideMatrix& m) {
    const double factor = 1 / determinant_of(m);
    if (!std::isfinite(factor)) return {};
    return {{m.entries[3] * factor, -m.entries[1] * factor, -m.entries[2] * factor, m.entries[0] * factor},
            -m.exponent};
}

/// The skew of determinant 1 that stretches as the matrix does, and turns nothing.
std::optional<Skew> stretch_of(const WideMatrix& m) {
    const auto [a, c, b, d] = m.entries;
    const double area = fabs(determinant_of(m));
    const double factor = 1 / sqrt(area * (a * a + b * b + c * c + d * d + 2 * area));
    const Skew skew{(a * a + b * b + area) * factor, (a * c + b * d) * factor, (a * c + b * d) * factor,
                    (c * c + d * d + area) * factor};
    if (!(least_stretch(skew) > least_found_stretch)) return std::nullopt;
    return least_stretch(skew) > 0.999 ? no_skew : skew;
}

long search_bits_for(double size_log2) {
    return 128 + static_cast<long>(std::max(0.0, -size_log2));
}

/// The orbit of one point, with its derivatives.
class TangentOrbit {
public:
    TangentOrbit(const StepFormula& formula, const BigComplex& c, long bits) : formula_(formula) {
        for (const Stage& step : formula.steps()) evaluators_.emplace_back(terms_in(step), c, bits);
        const Stage& first = formula.start();
        const PreciseEvaluator values(terms_in(first), c, bits);
        z_ = start_ = {values[first.value[0]], values[first.value[1]]};
        by_c = start_by_c_ = {values, first.by_c};
    }

    /// Returns false once the orbit has escaped.
    bool step() {
        const std::size_t phase = count % evaluators_.size();
        const Stage& stage = formula_.steps()[phase];
        PreciseEvaluator& values = evaluators_[phase];
        values.evaluate(z_);
        const WideMatrix by_z(values, stage.by_z);
        by_c = by_z * by_c + WideMatrix(values, stage.by_c);
        if (count++ != 0) multiplier = by_z * multiplier;
        z_ = {values[stage.value[0]], values[stage.value[1]]};
        return std::max(exponent_of(z_.re), exponent_of(z_.im)) < 8;
    }

    /// The derivative of z less the start, by c.
    [[nodiscard]] WideMatrix slope() const { return by_c + WideMatrix({-1, 0, 0, -1}, 0) * start_by_c_; }

    /// What Newton's method subtracts from c to bring z back to the start. Nothing if the slope has no
    /// inverse.
    [[nodiscard]] std::optional<ComplexFloatExp> newton_step() const {
        const WideMatrix inverse = inverse_of(slope());
        if (inverse.exponent == ZERO_EXPONENT) return std::nullopt;
        const ComplexFloatExp gap(z_.re.minus(start_.re), z_.im.minus(start_.im));
        const WideMatrix move = inverse * WideMatrix({gap.z.re, gap.z.im, 0, 0}, gap.exponent);
        return ComplexFloatExp({move.entries[0], move.entries[1]}, move.exponent);
    }

    /// The power with which the first step brings points near the start together; 1 unless that is critical.
    [[nodiscard]] double local_degree() {
        const auto image = [&](double offset) {
            evaluators_[0].evaluate(
                {start_.re.plus({offset, 53}, 128), start_.im.plus({offset / 3, 53}, 128)});
            return WideMatrix(evaluators_[0], formula_.steps()[0].by_z).most_stretch();
        };
        return 1 + std::round((image(0x1p-20) - image(0x1p-30)) / 10);
    }

    u64 count = 0;
    WideMatrix by_c;
    WideMatrix multiplier{{1, 0, 0, 1}, 0};  ///< the derivative of z by the point after the start

private:
    static std::vector<Term> terms_in(const Stage& stage) {
        std::vector<Term> terms(stage.value.begin(), stage.value.end());
        for (const auto& jacobian : {stage.by_z, stage.by_c})
            terms.insert(terms.end(), jacobian.begin(), jacobian.end());
        return terms;
    }

    const StepFormula& formula_;
    std::vector<PreciseEvaluator> evaluators_;
    BigComplex start_;
    BigComplex z_;
    WideMatrix start_by_c_;
};

/// Newton's method from the centre of `around` to a nucleus of that period. Its Jacobian has only the digits
/// of a double, so each round gains up to 50 bits.
std::optional<Minibrot> step_nucleus(const StepFormula& formula, const Location& around, u64 period,
                                     double degree, const ProgressCallback& progress) {
    Location found = around;
    long bits = search_bits_for(around.span_log2());
    for (long round = 0; round < 32 + bits / 16; ++round) {
        TangentOrbit orbit(formula, {found.re, found.im}, bits);
        while (orbit.count < period) {
            if (!orbit.step() ||
                (orbit.count % 64 == 1 &&
                 !progress(std::min(1.0, 40.0 * static_cast<double>(round) / static_cast<double>(bits)))))
                return std::nullopt;
        }
        const std::optional<ComplexFloatExp> move = orbit.newton_step();
        // A multiplier of 0 belongs to a shorter period.
        if (!move || mean_stretch(orbit.multiplier) < -2) return std::nullopt;
        const double size = -mean_stretch(orbit.slope()) - mean_stretch(orbit.multiplier) / (degree - 1);
        const bool had_enough_bits = bits >= search_bits_for(size) - 32;
        bits = std::max(bits, search_bits_for(size));
        found.re = found.re.plus(BigReal(-move->z.re, 64).times_power(2, move->exponent), bits);
        found.im = found.im.plus(BigReal(-move->z.im, 64).times_power(2, move->exponent), bits);
        if (!(around.distance_to(found) < 4 / least_stretch(around.skew))) return std::nullopt;
        if (!had_enough_bits || move->approx_log2() > size - 48) continue;
        const std::optional<Skew> skew = stretch_of(inverse_of(orbit.slope()) * orbit.multiplier);
        if (!skew) return std::nullopt;
        found.span = BigReal(5, 64).times_power(2, size);
        found.skew = *skew;
        return Minibrot{period, std::move(found)};
    }
    return std::nullopt;
}

}  // namespace

// A period is tried where one step of Newton's method would stay within the view.
std::optional<Minibrot> find_step_minibrot(const StepFormula& formula, const Location& around, u64 max_period,
                                           const ProgressCallback& progress) {
    constexpr int starts = 24;
    const double span = around.span_log2();
    for (int i = 0; i < starts; ++i) {
        const std::complex<double> offset =
            std::polar(0.5 * sqrt(static_cast<double>(i) / starts), 2.39996 * i);
        const Location start = around.panned(offset.real(), offset.imag());
        TangentOrbit orbit(formula, {start.re, start.im}, search_bits_for(span));
        const double degree = orbit.local_degree();
        if (degree < 2) return std::nullopt;
        for (int tries = 0; tries < 8 && orbit.count < max_period && orbit.step() &&
                            orbit.multiplier.exponent > 2 * span - 128;) {
            if (orbit.count % 64 == 1 && !progress(0)) return std::nullopt;
            const std::optional<ComplexFloatExp> move = orbit.newton_step();
            if (!move || orbit.count % formula.steps().size() != 0 || orbit.count == 1 ||
                move->approx_log2() > span - 1)
                continue;
            ++tries;
            if (std::optional<Minibrot> found = step_nucleus(formula, start, orbit.count, degree, progress))
                return found;
        }
    }
    return std::nullopt;
}

std::optional<Location> unskewed(const StepFormula& formula, const Location& view, u64 limit,
                                 const ProgressCallback& progress) {
    const double span = view.span_log2();
    TangentOrbit orbit(formula, {view.re, view.im}, search_bits_for(span));
    while (orbit.step() && mean_stretch(orbit.by_c) + span < -3) {
        const double fraction = static_cast<double>(orbit.count) / static_cast<double>(limit);
        if (orbit.count >= limit || (orbit.count % 64 == 1 && !progress(fraction))) return std::nullopt;
    }
    const std::optional<Skew> skew = stretch_of(inverse_of(orbit.by_c));
    if (!skew) return std::nullopt;
    Location round = view;
    round.skew = *skew;
    return round;
}

}  // namespace triptych::fractal
