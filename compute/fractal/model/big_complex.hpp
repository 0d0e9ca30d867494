// Arbitrary-precision complex arithmetic for reference orbits and Newton's method.
#pragma once

#include "compute/fractal/model/float_exp.hpp"

namespace triptych::fractal {

/// A complex number of any precision. It keeps scratch numbers, so that a long iteration allocates nothing.
class BigComplex {
public:
    BigReal re;
    BigReal im;

    BigComplex() = default;
    BigComplex(BigReal real, BigReal imaginary) : re(std::move(real)), im(std::move(imaginary)) {}

    [[nodiscard]] ComplexFloatExp to_float_exp() const { return ComplexFloatExp(re, im); }
    /// 4 - |z|^2, the margin to the escape radius, without loss to cancellation.
    [[nodiscard]] ComplexFloatExp margin() const;

    /// One Mandelbrot iteration, z <- z^2 + c, rounded to `bits`.
    void square_and_add(const BigComplex& c, long bits);
    /// One iteration of the derivative dz/dc, which this number w holds: w <- 2 z w + 1, rounded to `bits`.
    void differentiate(const BigComplex& z, long bits);
    /// One step of Newton's method on this number c: c <- c - z / derivative, rounded to `bits`.
    void take_newton_step(const BigComplex& z, const BigComplex& derivative, long bits);

private:
    void set_precision(long bits);

    BigReal first_;
    BigReal second_;
    BigReal third_;
};

}  // namespace triptych::fractal
