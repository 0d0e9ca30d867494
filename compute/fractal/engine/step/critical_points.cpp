#include "compute/fractal/engine/step/critical_points.hpp"

#include <algorithm>
#include <complex>

namespace triptych::fractal {
namespace {

constexpr std::size_t max_critical_points = 8;
constexpr long search_bits = 128;

std::complex<double> rounded(const BigComplex& z) {
    return {z.re.to_double(), z.im.to_double()};
}

/// Newton's method on a step's derivative.
class CriticalSearch {
public:
    CriticalSearch(const Stage& step, const BigComplex& c, long bits)
        : step_(step),
          bits_(bits),
          evaluator_(std::array{step.value[0], step.value[1], step.by_z[0], step.by_z[1], step.by_z[2],
                                step.by_z[3], step.newton[0], step.newton[1]},
                     c, bits) {}

    /// Whether the step is finite at z, and its Jacobian's exponent at most `most`.
    bool is_flat_at(const BigComplex& z, i32 most) {
        evaluator_.evaluate(z);
        return exponent_among(step_.value) < 300 && exponent_among(step_.by_z) <= most;
    }

    /// Moves z until a move's exponent is below `wanted`, and returns whether that happened within `radius`.
    bool converge(BigComplex& z, i32 wanted, double radius) {
        double multiplicity = 1;
        double last = 0;
        double last_ratio = 0;
        for (int i = 0; i < 64 && std::abs(rounded(z)) < 4 * radius; ++i) {
            evaluator_.evaluate(z);
            if (exponent_among(step_.newton) < wanted) return std::abs(rounded(z)) < radius;
            if (exponent_among(step_.newton) > 16) return false;
            const BigComplex move(evaluator_[step_.newton[0]], evaluator_[step_.newton[1]]);
            // Towards a root of multiplicity m, each move is (m - 1) / m of the last.
            const double size = std::max(move.re.log10(), move.im.log10());
            const double ratio = std::pow(10, size - last);
            if (multiplicity == 1 && size < -2 && ratio > 0.45 && ratio < 0.99 &&
                fabs(ratio - last_ratio) < 1e-3)
                multiplicity = std::round(1 / (1 - ratio));
            last = size;
            last_ratio = ratio;
            z = {z.re.plus(move.re.times(-multiplicity), bits_),
                 z.im.plus(move.im.times(-multiplicity), bits_)};
        }
        return false;
    }

private:
    [[nodiscard]] i32 exponent_among(std::span<const Term> terms) const {
        i32 most = ZERO_EXPONENT;
        for (const Term term : terms) most = std::max(most, exponent_of(evaluator_[term]));
        return most;
    }

    const Stage& step_;
    long bits_;
    PreciseEvaluator evaluator_;
};

}  // namespace

std::vector<BigComplex> critical_points(const Stage& step, const BigComplex& c, double radius, long bits) {
    CriticalSearch coarse(step, c, search_bits);
    std::vector<BigComplex> found;
    if (coarse.is_flat_at({}, ZERO_EXPONENT)) found.emplace_back();
    // The seeds lie on a spiral, closer together near 0.
    constexpr int seeds = 48;
    for (int i = 1; i <= seeds; ++i) {
        const std::complex<double> seed = std::polar(radius * i * i / (seeds * seeds), 2.39996 * i);
        BigComplex z({seed.real(), search_bits}, {seed.imag(), search_bits});
        if (!coarse.converge(z, -32, radius) || !coarse.is_flat_at(z, -20)) continue;
        if (std::ranges::none_of(
                found, [&](const BigComplex& other) { return std::abs(rounded(other) - rounded(z)) < 1e-7; }))
            found.push_back(std::move(z));
    }
    std::ranges::sort(found, {}, [](const BigComplex& z) { return std::abs(rounded(z)); });
    found.resize(std::min(found.size(), max_critical_points));

    // A multiple root loses bits, so the search has some to spare.
    CriticalSearch fine(step, c, 2 * bits);
    for (BigComplex& z : found) {
        BigComplex better = z;
        fine.converge(better, static_cast<i32>(-bits), 2 * radius);
        if (std::abs(rounded(better) - rounded(z)) < 1e-7) z = std::move(better);
    }
    if (!found.empty()) return found;
    return {coarse.is_flat_at({}, 20) ? BigComplex() : BigComplex({0.75, 64}, {0.4375, 64})};
}

}  // namespace triptych::fractal
