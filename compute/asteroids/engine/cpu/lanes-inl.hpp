// Lanes: two vectors of doubles that compute as one number, for the shared code of kepler_step.h. The vectors
// are independent, so the processor overlaps their long chains of divisions and roots.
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

constexpr std::size_t lane_count = 2 * hn::MaxLanes(doubles);

struct Lanes {
    Doubles first, second;

    HWY_INLINE Lanes() = default;
    HWY_INLINE Lanes(Doubles one, Doubles other) : first(one), second(other) {}
    HWY_INLINE Lanes(double value) : first(hn::Set(doubles, value)), second(first) {}
};

struct LaneMask {
    hn::Mask<decltype(doubles)> first, second;
};

HWY_INLINE Lanes operator+(const Lanes& a, const Lanes& b) {
    return {a.first + b.first, a.second + b.second};
}
HWY_INLINE Lanes operator-(const Lanes& a, const Lanes& b) {
    return {a.first - b.first, a.second - b.second};
}
HWY_INLINE Lanes operator*(const Lanes& a, const Lanes& b) {
    return {a.first * b.first, a.second * b.second};
}
HWY_INLINE Lanes operator/(const Lanes& a, const Lanes& b) {
    return {a.first / b.first, a.second / b.second};
}
HWY_INLINE LaneMask operator<=(const Lanes& a, const Lanes& b) {
    return {a.first <= b.first, a.second <= b.second};
}
HWY_INLINE Lanes sqrt(const Lanes& a) {
    return {hn::Sqrt(a.first), hn::Sqrt(a.second)};
}
HWY_INLINE Lanes fabs(const Lanes& a) {
    return {hn::Abs(a.first), hn::Abs(a.second)};
}
HWY_INLINE Lanes greater_of(const Lanes& a, const Lanes& b) {
    return {hn::Max(a.first, b.first), hn::Max(a.second, b.second)};
}
HWY_INLINE bool all_lanes(const LaneMask& mask) {
    return hn::AllTrue(doubles, hn::And(mask.first, mask.second));
}

HWY_INLINE Lanes choose(const LaneMask& takes_first, const Lanes& a, const Lanes& b) {
    return {hn::IfThenElse(takes_first.first, a.first, b.first),
            hn::IfThenElse(takes_first.second, a.second, b.second)};
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
