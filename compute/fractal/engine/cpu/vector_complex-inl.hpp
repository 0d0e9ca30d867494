// Complex arithmetic on SIMD vectors, a batch of them at a time. Highway includes this once for each
// instruction set.
#if defined(TRIPTYCH_VECTOR_COMPLEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_VECTOR_COMPLEX_INL
#undef TRIPTYCH_VECTOR_COMPLEX_INL
#else
#define TRIPTYCH_VECTOR_COMPLEX_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>

#include "compute/fractal/model/real.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::fractal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Doubles>;
inline constexpr Doubles d;
inline constexpr std::size_t lanes = hn::MaxLanes(d);
/// Enough independent vectors to hide the latency of one iteration.
inline constexpr std::size_t in_flight = 4;
inline constexpr std::size_t batch = lanes * in_flight;
/// Sets of a batch's lanes are the bits of a word.
inline constexpr u32 all_lanes = static_cast<u32>((u64{1} << batch) - 1);

struct ComplexVector {
    Vector re, im;
};

HWY_INLINE ComplexVector broadcast(Complex z) {
    return {hn::Set(d, z.re), hn::Set(d, z.im)};
}

HWY_INLINE ComplexVector operator+(const ComplexVector& a, const ComplexVector& b) {
    return {a.re + b.re, a.im + b.im};
}

HWY_INLINE ComplexVector operator-(const ComplexVector& a, const ComplexVector& b) {
    return {a.re - b.re, a.im - b.im};
}

HWY_INLINE ComplexVector operator*(const ComplexVector& z, Vector factor) {
    return {z.re * factor, z.im * factor};
}

HWY_INLINE ComplexVector operator*(const ComplexVector& a, const ComplexVector& b) {
    return {hn::NegMulAdd(a.im, b.im, a.re * b.re), hn::MulAdd(a.re, b.im, a.im * b.re)};
}

HWY_INLINE ComplexVector multiply_add(const ComplexVector& a, const ComplexVector& x,
                                      const ComplexVector& b) {
    return {hn::NegMulAdd(a.im, x.im, hn::MulAdd(a.re, x.re, b.re)),
            hn::MulAdd(a.re, x.im, hn::MulAdd(a.im, x.re, b.im))};
}

HWY_INLINE Vector dot(const ComplexVector& a, const ComplexVector& b) {
    return hn::MulAdd(a.re, b.re, a.im * b.im);
}

HWY_INLINE Vector norm_of(const ComplexVector& z) {
    return dot(z, z);
}

HWY_INLINE ComplexVector choose(hn::Mask<Doubles> takes_first, const ComplexVector& first,
                                const ComplexVector& second) {
    return {hn::IfThenElse(takes_first, first.re, second.re),
            hn::IfThenElse(takes_first, first.im, second.im)};
}

/// Converts the mask of a batch's vector `k` to its bits in a set of lanes. `mask_of` is the inverse.
HWY_INLINE u32 bits_of(std::size_t k, hn::Mask<Doubles> mask) {
    std::array<u8, 8> bits{};
    hn::StoreMaskBits(d, mask, bits.data());
    return u32{bits[0]} << k * lanes;
}

HWY_INLINE hn::Mask<Doubles> mask_of(std::size_t k, u32 set) {
    const std::array<u8, 8> bits{static_cast<u8>(set >> k * lanes & ((1U << lanes) - 1))};
    return hn::LoadMaskBits(d, bits.data());
}

template <typename Visit>
HWY_INLINE void for_each_vector(Visit visit) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < in_flight; ++k) visit(k);
}

template <typename Visit>
HWY_INLINE void for_each_lane(u32 set, Visit visit) {
    for (; set != 0; set &= set - 1) visit(static_cast<u32>(std::countr_zero(set)));
}

struct alignas(64) RealBatch : std::array<double, batch> {};

/// A batch of complex numbers in memory, as an array of real parts and one of imaginary parts.
struct ComplexBatch {
    RealBatch re, im;

    [[nodiscard]] HWY_INLINE ComplexVector load(std::size_t k) const {
        return {hn::Load(d, &re[k * lanes]), hn::Load(d, &im[k * lanes])};
    }
    HWY_INLINE void store(std::size_t k, const ComplexVector& z) {
        hn::Store(z.re, d, &re[k * lanes]);
        hn::Store(z.im, d, &im[k * lanes]);
    }
    [[nodiscard]] HWY_INLINE Complex at(u32 lane) const { return {re[lane], im[lane]}; }
    HWY_INLINE void set(u32 lane, Complex z) {
        re[lane] = z.re;
        im[lane] = z.im;
    }
};

HWY_INLINE i32 largest_exponent(const ComplexBatch& columns) {
    Vector largest = hn::Zero(d);
    for_each_vector([&](std::size_t k) HWY_ATTR {
        const ComplexVector z = columns.load(k);
        largest = hn::Max(largest, hn::Max(hn::Abs(z.re), hn::Abs(z.im)));
    });
    return exponent_of_native(hn::GetLane(hn::MaxOfLanes(d, largest)));
}

}  // namespace triptych::fractal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
