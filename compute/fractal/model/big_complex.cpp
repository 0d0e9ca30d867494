#include "compute/fractal/model/big_complex.hpp"

namespace triptych::fractal {

void BigComplex::set_precision(long bits) {
    if (mpfr_get_prec(first_.raw()) == bits) return;
    for (BigReal* scratch : {&first_, &second_, &third_}) mpfr_set_prec(scratch->raw(), bits);
    for (BigReal* part : {&re, &im}) mpfr_prec_round(part->raw(), bits, MPFR_RNDN);
}

ComplexFloatExp BigComplex::margin() const {
    BigReal norm(0, mpfr_get_prec(re.raw()));
    mpfr_fmma(norm.raw(), re.raw(), re.raw(), im.raw(), im.raw(), MPFR_RNDN);
    mpfr_ui_sub(norm.raw(), 4, norm.raw(), MPFR_RNDN);
    return ComplexFloatExp(norm);
}

void BigComplex::square_and_add(const BigComplex& c, long bits) {
    // Two products do for the square. Faithful rounding spares MPFR the search for the nearest result.
    set_precision(bits);
    mpfr_add(first_.raw(), re.raw(), im.raw(), MPFR_RNDF);
    mpfr_sub(second_.raw(), re.raw(), im.raw(), MPFR_RNDF);
    mpfr_mul(third_.raw(), re.raw(), im.raw(), MPFR_RNDF);
    mpfr_mul_2ui(third_.raw(), third_.raw(), 1, MPFR_RNDF);
    mpfr_add(im.raw(), third_.raw(), c.im.raw(), MPFR_RNDF);
    mpfr_mul(third_.raw(), first_.raw(), second_.raw(), MPFR_RNDF);
    mpfr_add(re.raw(), third_.raw(), c.re.raw(), MPFR_RNDF);
}

void BigComplex::differentiate(const BigComplex& z, long bits) {
    set_precision(bits);
    mpfr_fmms(first_.raw(), z.re.raw(), re.raw(), z.im.raw(), im.raw(), MPFR_RNDN);
    mpfr_fmma(second_.raw(), z.re.raw(), im.raw(), z.im.raw(), re.raw(), MPFR_RNDN);
    mpfr_mul_2ui(im.raw(), second_.raw(), 1, MPFR_RNDN);
    mpfr_mul_2ui(first_.raw(), first_.raw(), 1, MPFR_RNDN);
    mpfr_add_ui(re.raw(), first_.raw(), 1, MPFR_RNDN);
}

void BigComplex::take_newton_step(const BigComplex& z, const BigComplex& derivative, long bits) {
    set_precision(bits);
    mpfr_fmma(first_.raw(), z.re.raw(), derivative.re.raw(), z.im.raw(), derivative.im.raw(), MPFR_RNDN);
    mpfr_fmms(second_.raw(), z.im.raw(), derivative.re.raw(), z.re.raw(), derivative.im.raw(), MPFR_RNDN);
    mpfr_fmma(third_.raw(), derivative.re.raw(), derivative.re.raw(), derivative.im.raw(),
              derivative.im.raw(), MPFR_RNDN);
    for (const auto& [part, change] : {std::pair(&re, &first_), {&im, &second_}}) {
        mpfr_div(change->raw(), change->raw(), third_.raw(), MPFR_RNDN);
        mpfr_sub(part->raw(), part->raw(), change->raw(), MPFR_RNDN);
    }
}

}  // namespace triptych::fractal
