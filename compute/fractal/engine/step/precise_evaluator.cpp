#include "compute/fractal/engine/step/precise_evaluator.hpp"

#include <algorithm>
#include <stdexcept>

namespace triptych::fractal {

PreciseEvaluator::PreciseEvaluator(std::span<const Term> results, const BigComplex& c, long bits) {
    const std::vector<Term> terms = terms_of(results);
    values_.resize(std::max<std::size_t>(terms.back().id + 1, 4));
    values_[0] = values_[1] = BigReal(0, bits);
    values_[2] = c.re;
    values_[3] = c.im;
    for (const Term term : terms) {
        if (term->operation == Operation::variable) continue;
        values_[term.id] = BigReal(term->number, term->a ? bits : 53);
        if (term->uses_z) {
            varying_.push_back(term);
        } else if (term->a) {
            compute(term);
        }
    }
}

void PreciseEvaluator::evaluate(const BigComplex& z) {
    mpfr_set(values_[0].raw(), z.re.raw(), MPFR_RNDN);
    mpfr_set(values_[1].raw(), z.im.raw(), MPFR_RNDN);
    for (const Term term : varying_) compute(term);
}

void PreciseEvaluator::compute(Term term) {
    mpfr_ptr out = values_[term.id].raw();
    const mpfr_srcptr a = values_[term->a.id].raw();
    const mpfr_srcptr b = values_[term->b.id].raw();
    const bool is_zero = mpfr_zero_p(a) != 0;
    switch (const Operation operation = term->operation) {
        case Operation::add: mpfr_add(out, a, b, MPFR_RNDN); break;
        case Operation::multiply: mpfr_mul(out, a, b, MPFR_RNDN); break;
        case Operation::negate: mpfr_neg(out, a, MPFR_RNDN); break;
        case Operation::norm: mpfr_fmma(out, a, a, b, b, MPFR_RNDN); break;
        case Operation::abs: mpfr_abs(out, a, MPFR_RNDN); break;
        case Operation::sign: mpfr_set_d(out, is_zero || mpfr_signbit(a) == 0 ? 1 : -1, MPFR_RNDN); break;
        case Operation::is_zero: mpfr_set_d(out, is_zero ? 1 : 0, MPFR_RNDN); break;
        case Operation::inverse:
        case Operation::inverse_or_zero:
            is_zero&& operation == Operation::inverse_or_zero ? mpfr_set_d(out, 0, MPFR_RNDN)
                                                              : mpfr_ui_div(out, 1, a, MPFR_RNDN);
            break;
        case Operation::sqrt: mpfr_sqrt(out, a, MPFR_RNDN); break;
        case Operation::exp: mpfr_exp(out, a, MPFR_RNDN); break;
        case Operation::log: mpfr_log(out, a, MPFR_RNDN); break;
        case Operation::sin:
        case Operation::cos:
            // Reducing a huge angle would take as many bits as its exponent.
            if (exponent_of(values_[term->a.id]) > 1024) {
                mpfr_set_nan(out);
            } else {
                (operation == Operation::sin ? mpfr_sin : mpfr_cos)(out, a, MPFR_RNDN);
            }
            break;
        case Operation::atan2: mpfr_atan2(out, a, b, MPFR_RNDN); break;
        default: throw std::logic_error("a reference orbit has an operation on deltas");
    }
}

i32 exponent_of(const BigReal& x) {
    if (mpfr_number_p(x.raw()) == 0) return -ZERO_EXPONENT;
    if (mpfr_zero_p(x.raw()) != 0) return ZERO_EXPONENT;
    return static_cast<i32>(std::clamp<long>(mpfr_get_exp(x.raw()), ZERO_EXPONENT, -ZERO_EXPONENT));
}

}  // namespace triptych::fractal
