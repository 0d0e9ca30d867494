// Which of a vector of spheres a path comes near. Included once for each instruction set.
#if defined(TRIPTYCH_VECTOR_SPHERES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_VECTOR_SPHERES_INL
#undef TRIPTYCH_VECTOR_SPHERES_INL
#else
#define TRIPTYCH_VECTOR_SPHERES_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "compute/asteroids/engine/cpu/cpu_search.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
/// A run of three cells seldom holds more than eight bodies.
constexpr hn::CappedTag<float, 8> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr u32 lanes = hn::MaxLanes(floats);

/// The columns of the bodies' spheres, or of the trails'.
struct Spheres {
    const u32* places;
    const float* bounds;
    std::size_t stride;
};

HWY_INLINE Spheres spheres_of(const Field& field, bool on_trails) {
    if (on_trails) return {field.trails, TRAIL_BOUNDS(&field), field.setup->trail_capacity};
    return {field.places, field.bounds, field.setup->stride};
}

template <typename Mask>
HWY_INLINE u8 bits_of(Mask mask) {
    std::array<u8, 8> bits{};
    hn::StoreMaskBits(floats, mask, bits.data());
    return bits[0];
}

HWY_INLINE auto ticks_to(const Spheres& spheres, const Entry& entry, std::size_t axis, u32 first) {
    const auto* places = reinterpret_cast<const i32*>(spheres.places) + axis * spheres.stride;
    return hn::ConvertTo(
        floats, hn::LoadU(integers, places + first) - hn::Set(integers, static_cast<i32>(entry.place[axis])));
}

/// Which of the `lanes` spheres from `first` on meet `entry`, a bit each.
HWY_INLINE u8 near_lanes(const Spheres& spheres, const Setup& setup, const Entry& entry, u32 first) {
    auto squared = hn::Zero(floats);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto gap = ticks_to(spheres, entry, axis, first) * hn::Set(floats, setup.units_per_tick[axis]);
        squared = hn::MulAdd(gap, gap, squared);
    }
    const auto limit = hn::Add(hn::LoadU(floats, spheres.bounds + first), hn::Set(floats, entry.bound));
    return bits_of(hn::Le(squared, hn::Mul(limit, limit)));
}

/// How a body moves within a piece of its path, in grid units and horizons.
struct Glide {
    std::array<float, 3> velocity;
    float radius;  ///< rounded up past every error of `passing_lanes`
};

HWY_INLINE Glide glide_of(const Body& body, const Piece& piece, const Setup& setup) {
    const double scale = setup.horizon * setup.inverse_unit;
    const double speed = speed_of(&body) * scale;
    if (!(speed < 1e6)) return {{}, piece.entry.bound};
    const double half_length = 0.4999 * speed * (piece.until - piece.from);
    return {{static_cast<float>(body.velocity[0] * scale), static_cast<float>(body.velocity[1] * scale),
             static_cast<float>(body.velocity[2] * scale)},
            static_cast<float>(piece.entry.bound - half_length + 1e-5 * speed)};
}

HWY_INLINE float* glide_column(const Field& field, std::size_t column) {
    return reinterpret_cast<float*>(TRAIL_COLUMN(&field, TRAIL_COLUMNS + column));
}

/// Which of the `lanes` trail pieces, or else spheres, from `first` on a gliding body comes close to. It is
/// far stricter than a test of the spheres. `kept` is 0 for an axis on which the torus is too narrow to tell
/// which image is meant, and otherwise 1.
template <bool OnTrails>
HWY_INLINE u8 passing_lanes(const Field& field, const Setup& setup, const Piece& piece, const Glide& glide,
                            const std::array<float, 3>& kept, u32 first) {
    const auto all = [](float value) HWY_ATTR { return hn::Set(floats, value); };
    const Spheres spheres = spheres_of(field, OnTrails);
    auto from = all(piece.from);
    auto until = all(piece.until);
    auto other_middle = hn::Zero(floats);
    if constexpr (OnTrails) {
        const auto other_from = hn::LoadU(floats, TRAIL_FROM(&field) + first);
        const auto other_until = hn::LoadU(floats, TRAIL_UNTIL(&field) + first);
        other_middle = all(0.5F) * (other_from + other_until);
        from = hn::Max(from, other_from);
        until = hn::Min(until, other_until);
    }
    const auto own_time = from - all(0.5F * (piece.from + piece.until));
    std::array gap{from, from, from};
    std::array drift = gap;
    auto closing = hn::Zero(floats);
    auto drift_squared = all(1e-20F);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        drift[axis] = all(-glide.velocity[axis] * kept[axis]);
        gap[axis] = hn::MulAdd(ticks_to(spheres, piece.entry, axis, first),
                               all(setup.units_per_tick[axis] * kept[axis]), drift[axis] * own_time);
        if constexpr (OnTrails) {
            const auto velocity = hn::LoadU(floats, glide_column(field, axis) + first) * all(kept[axis]);
            gap[axis] = hn::MulAdd(velocity, from - other_middle, gap[axis]);
            drift[axis] += velocity;
        }
        closing = hn::NegMulAdd(gap[axis], drift[axis], closing);
        drift_squared = hn::MulAdd(drift[axis], drift[axis], drift_squared);
    }
    const auto wait = hn::Min(hn::Max(closing / drift_squared, hn::Zero(floats)), until - from);
    auto squared = hn::Zero(floats);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto miss = hn::MulAdd(drift[axis], wait, gap[axis]);
        squared = hn::MulAdd(miss, miss, squared);
    }
    const auto limit =
        hn::LoadU(floats, (OnTrails ? glide_column(field, 3) : spheres.bounds) + first) + all(glide.radius);
    return bits_of(hn::And(from <= until, squared <= limit * limit));
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
