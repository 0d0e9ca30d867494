// Lanes: several vectors of doubles that compute as one number, for the shared code that dynamics/lanes.h
// describes. The vectors are independent, so the processor overlaps their long chains of divisions and roots.
#if defined(TRIPTYCH_ASTEROIDS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_ASTEROIDS_LANES_INL
#undef TRIPTYCH_ASTEROIDS_LANES_INL
#else
#define TRIPTYCH_ASTEROIDS_LANES_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> doubles;
using Doubles = hn::Vec<decltype(doubles)>;

constexpr std::size_t vectors_in_lanes = 4;
constexpr std::size_t lane_count = vectors_in_lanes * hn::MaxLanes(doubles);

struct Lanes {
    Doubles vectors[vectors_in_lanes];

    Lanes() = default;
    HWY_INLINE Lanes(double value) {
        for (Doubles& vector : vectors) vector = hn::Set(doubles, value);
    }
    // GCC would make a plain copy in 16-byte pieces, and a load of a wider vector then waits for those
    // stores.
    Lanes(const Lanes& other) = default;
    HWY_INLINE Lanes& operator=(const Lanes& other) {  // NOLINT(bugprone-unhandled-self-assignment)
        for (std::size_t k = 0; k < vectors_in_lanes; ++k) {
#if HWY_TARGET == HWY_EMU128
            vectors[k] = other.vectors[k];
#else
            vectors[k].raw = other.vectors[k].raw;
#endif
        }
        return *this;
    }
};

struct LaneMask {
    hn::Mask<decltype(doubles)> vectors[vectors_in_lanes];
};

/// The body of a function that returns a `Type` whose vector `k` is `expression`.
#undef FOR_EACH_VECTOR
#define FOR_EACH_VECTOR(Type, expression)                                              \
    Type result;                                                                       \
    for (std::size_t k = 0; k < vectors_in_lanes; ++k) result.vectors[k] = expression; \
    return result

HWY_INLINE Lanes operator+(const Lanes& a, const Lanes& b) {
    FOR_EACH_VECTOR(Lanes, a.vectors[k] + b.vectors[k]);
}

HWY_INLINE Lanes operator-(const Lanes& a, const Lanes& b) {
    FOR_EACH_VECTOR(Lanes, a.vectors[k] - b.vectors[k]);
}

HWY_INLINE Lanes operator*(const Lanes& a, const Lanes& b) {
    FOR_EACH_VECTOR(Lanes, a.vectors[k] * b.vectors[k]);
}

HWY_INLINE Lanes operator/(const Lanes& a, const Lanes& b) {
    FOR_EACH_VECTOR(Lanes, a.vectors[k] / b.vectors[k]);
}

HWY_INLINE LaneMask operator<=(const Lanes& a, const Lanes& b) {
    FOR_EACH_VECTOR(LaneMask, a.vectors[k] <= b.vectors[k]);
}

HWY_INLINE Lanes sqrt(const Lanes& a) {
    FOR_EACH_VECTOR(Lanes, hn::Sqrt(a.vectors[k]));
}

HWY_INLINE Lanes fabs(const Lanes& a) {
    FOR_EACH_VECTOR(Lanes, hn::Abs(a.vectors[k]));
}

HWY_INLINE Lanes greater_of(const Lanes& a, const Lanes& b) {
    FOR_EACH_VECTOR(Lanes, hn::Max(a.vectors[k], b.vectors[k]));
}

HWY_INLINE Lanes choose(const LaneMask& takes_first, const Lanes& first, const Lanes& second) {
    FOR_EACH_VECTOR(Lanes, hn::IfThenElse(takes_first.vectors[k], first.vectors[k], second.vectors[k]));
}

HWY_INLINE Lanes lanes_dot(const Lanes* a, const Lanes* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

HWY_INLINE bool all_lanes(const LaneMask& mask) {
    auto all = mask.vectors[0];
    for (std::size_t k = 1; k < vectors_in_lanes; ++k) all = hn::And(all, mask.vectors[k]);
    return hn::AllTrue(doubles, all);
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
