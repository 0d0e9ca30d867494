// The broad phase's tests in vectors: which of several bounding spheres a path comes near. Included once for
// each instruction set.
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
/// The vectors of the tests. They have at most eight lanes, since a run of three cells seldom holds more
/// bodies.
constexpr hn::CappedTag<float, 8> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr u32 lanes = hn::MaxLanes(floats);

/// The columns of the bodies' bounding spheres, or of the segments'.
struct Spheres {
    const u32* centres;
    const float* bounds;
    std::size_t stride;
};

HWY_INLINE Spheres spheres_of(const StepBuffers& buffers, bool in_segment_grid) {
    if (in_segment_grid) return {buffers.segments, SEGMENT_BOUNDS(&buffers), buffers.setup->segment_capacity};
    return {buffers.centres, buffers.bounds, buffers.setup->stride};
}

template <typename Mask>
HWY_INLINE u8 bits_of(Mask mask) {
    std::array<u8, 8> bits{};
    hn::StoreMaskBits(floats, mask, bits.data());
    return bits[0];
}

HWY_INLINE auto ticks_to(const Spheres& spheres, const BoundingSphere& sphere, std::size_t axis, u32 first) {
    const auto* centres = reinterpret_cast<const i32*>(spheres.centres) + axis * spheres.stride;
    return hn::ConvertTo(floats, hn::LoadU(integers, centres + first) -
                                     hn::Set(integers, static_cast<i32>(sphere.centre[axis])));
}

/// Which of the `lanes` spheres from `first` on meet `sphere`, a bit each.
HWY_INLINE u8 near_lanes(const Spheres& spheres, const Setup& setup, const BoundingSphere& sphere,
                         u32 first) {
    auto squared = hn::Zero(floats);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto gap = ticks_to(spheres, sphere, axis, first) * hn::Set(floats, setup.units_per_tick[axis]);
        squared = hn::MulAdd(gap, gap, squared);
    }
    const auto limit = hn::Add(hn::LoadU(floats, spheres.bounds + first), hn::Set(floats, sphere.bound));
    return bits_of(hn::Le(squared, hn::Mul(limit, limit)));
}

/// How a body moves within a segment of its path, in grid units and horizons.
struct SweptBody {
    std::array<float, 3> velocity;
    float radius;  ///< rounded up past every error of `passing_lanes`
};

HWY_INLINE SweptBody swept_body_of(const Body& body, const PathSegment& segment, const Setup& setup) {
    const double scale = setup.horizon * setup.inverse_unit;
    double velocity[3] = {body.velocity[0], body.velocity[1], body.velocity[2]};
    if (is_sheared(&setup))
        velocity_on_grid(&body, 0.5 * (segment.from + segment.until) * setup.horizon, &setup, velocity);
    const double speed = std::sqrt(dot_3(velocity, velocity)) * scale;
    if (!(speed < 1e6)) return {{}, segment.sphere.bound};
    const double half_length = 0.4999 * speed * (segment.until - segment.from);
    return {{static_cast<float>(velocity[0] * scale), static_cast<float>(velocity[1] * scale),
             static_cast<float>(velocity[2] * scale)},
            static_cast<float>(segment.sphere.bound - half_length + 1e-5 * speed)};
}

HWY_INLINE float* swept_column(const StepBuffers& buffers, std::size_t column) {
    return reinterpret_cast<float*>(SEGMENT_COLUMN(&buffers, SEGMENT_COLUMNS + column));
}

/// Which of the `lanes` segments, or else spheres, from `first` on a moving body comes close to. It is far
/// stricter than a test of the spheres. `kept` is 0 for an axis on which the torus is too narrow to tell
/// which image is meant, and otherwise 1.
template <bool InSegmentGrid>
HWY_INLINE u8 passing_lanes(const StepBuffers& buffers, const Setup& setup, const PathSegment& segment,
                            const SweptBody& swept, const std::array<float, 3>& kept, u32 first) {
    const auto all = [](float value) HWY_ATTR { return hn::Set(floats, value); };
    const Spheres spheres = spheres_of(buffers, InSegmentGrid);
    auto from = all(segment.from);
    auto until = all(segment.until);
    auto other_middle = hn::Zero(floats);
    if constexpr (InSegmentGrid) {
        const auto other_from = hn::LoadU(floats, SEGMENT_FROM(&buffers) + first);
        const auto other_until = hn::LoadU(floats, SEGMENT_UNTIL(&buffers) + first);
        other_middle = all(0.5F) * (other_from + other_until);
        from = hn::Max(from, other_from);
        until = hn::Min(until, other_until);
    }
    const auto own_time = from - all(0.5F * (segment.from + segment.until));
    std::array gap{from, from, from};
    std::array relative = gap;
    auto closing = hn::Zero(floats);
    auto relative_squared = all(1e-20F);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        relative[axis] = all(-swept.velocity[axis] * kept[axis]);
        gap[axis] = hn::MulAdd(ticks_to(spheres, segment.sphere, axis, first),
                               all(setup.units_per_tick[axis] * kept[axis]), relative[axis] * own_time);
        if constexpr (InSegmentGrid) {
            const auto velocity = hn::LoadU(floats, swept_column(buffers, axis) + first) * all(kept[axis]);
            gap[axis] = hn::MulAdd(velocity, from - other_middle, gap[axis]);
            relative[axis] += velocity;
        }
        closing = hn::NegMulAdd(gap[axis], relative[axis], closing);
        relative_squared = hn::MulAdd(relative[axis], relative[axis], relative_squared);
    }
    const auto to_nearest = hn::Min(hn::Max(closing / relative_squared, hn::Zero(floats)), until - from);
    auto squared = hn::Zero(floats);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto miss = hn::MulAdd(relative[axis], to_nearest, gap[axis]);
        squared = hn::MulAdd(miss, miss, squared);
    }
    const auto limit =
        hn::LoadU(floats, (InSegmentGrid ? swept_column(buffers, 3) : spheres.bounds) + first) +
        all(swept.radius);
    return bits_of(hn::And(from <= until, squared <= limit * limit));
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
