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

    [[nodiscard]] ComplexFloatExp wide() const { return ComplexFloatExp(re, im); }
    /// 4 - |z|^2.
    [[nodiscard]] ComplexFloatExp margin() const;

    /// z <- z^2 + c. Each of these rounds to `bits`.
    void square_and_add(const BigComplex& c, long bits);
    /// w <- 2 z w + 1, which takes the derivative by c one step on.
    void differentiate(const BigComplex& z, long bits);
    /// c <- c - z / slope.
    void take_newton_step(const BigComplex& z, const BigComplex& slope, long bits);

private:
    void make_room(long bits);

    BigReal first_;
    BigReal second_;
    BigReal third_;
};

}  // namespace triptych::fractal
