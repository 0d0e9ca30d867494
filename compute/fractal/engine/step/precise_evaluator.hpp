// Evaluates terms of z and c in arbitrary precision.
#pragma once

#include "compute/fractal/engine/step/expression.hpp"
#include "compute/fractal/model/big_complex.hpp"

namespace triptych::fractal {

/// Computes some terms for one c and any z. An evaluation allocates nothing.
class PreciseEvaluator {
public:
    PreciseEvaluator(std::span<const Term> results, const BigComplex& c, long bits);

    void evaluate(const BigComplex& z);
    /// The value of a result, or of a term that one is made of.
    [[nodiscard]] const BigReal& operator[](Term term) const { return values_[term.id]; }
    /// The terms that depend on z, with operands first.
    [[nodiscard]] std::span<const Term> terms() const { return varying_; }

private:
    void compute(Term term);

    std::vector<Term> varying_;
    std::vector<BigReal> values_;
};

/// The binary exponent of a number: the smallest n with |x| < 2^n. It is ZERO_EXPONENT for 0, and as large
/// for what is not finite.
i32 exponent_of(const BigReal& x);

}  // namespace triptych::fractal
