#include "compute/asteroids/engine/cpu/cpu_motion.hpp"

#include <algorithm>
#include <array>

#include "compute/asteroids/engine/collision/grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/asteroids/engine/cpu/cpu_motion.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET <= HWY_AVX2
/// The drift of a body that no attractor pulls, with its three axes in one vector. The fourth lane, radius or
/// mass, rides along.
class Drifter {
public:
    explicit Drifter(const Setup& setup)
        : boundary_(setup.boundary),
          dt_(on_axes(std::array{setup.dt, setup.dt, setup.dt}.data())),
          box_min_(on_axes(setup.box_min)),
          box_size_(on_axes(setup.box_size)) {}

    /// Does nothing, and returns false, near a face of the box.
    HWY_INLINE bool drift(Body& body) const {
        auto* numbers = reinterpret_cast<double*>(&body);
        const Axes moved = hn::LoadU(axes, numbers) + hn::LoadU(axes, numbers + 4) * dt_;
        const Axes offset = moved - box_min_;
        const Axes margin = boundary_ == BOUNDARY_WALLS
                                ? hn::MulAdd(box_size_, hn::Set(axes, 1e-9), hn::Set(axes, body.radius))
                                : hn::Zero(axes);
        const auto is_clear = hn::And(offset >= margin, offset < box_size_ - margin);
        if (boundary_ != BOUNDARY_OPEN && !hn::AllFalse(axes, hn::AndNot(is_clear, hn::FirstN(axes, 3))))
            return false;
        hn::StoreU(moved, axes, numbers);
        return true;
    }

private:
    static constexpr hn::FixedTag<double, 4> axes{};
    using Axes = hn::Vec<decltype(axes)>;

    static Axes on_axes(const double* values) {
        return hn::LoadU(axes, std::array{values[0], values[1], values[2], 0.0}.data());
    }

    u32 boundary_;
    Axes dt_, box_min_, box_size_;
};
#else
struct Drifter {
    const Setup& setup;

    bool drift(Body& body) const {
        if (setup.boundary == BOUNDARY_OPEN) end_step(&body, &setup, nullptr);
        return setup.boundary == BOUNDARY_OPEN;
    }
};
#endif

bool end_steps(const Setup& shared_setup, const Attractor* attractors, std::span<Body> bodies) {
    const Setup setup = shared_setup;  // a copy cannot alias the bodies, and stays in registers
    const Drifter drifter{setup};
    bool keeps_paths = true;
    for (Body& body : bodies) {
        __builtin_prefetch(&body + 32, 1);
        if (setup.attractors == 0 && drifter.drift(body)) [[likely]]
            continue;
        const Body before = body;
        end_step(&body, &setup, attractors);
        for (int axis = 0; axis < 3; ++axis) {
            keeps_paths &= body.velocity[axis] == before.velocity[axis] &&
                           (setup.boundary != BOUNDARY_WALLS ||
                            body.position[axis] == before.position[axis] + before.velocity[axis] * setup.dt);
        }
    }
    return keeps_paths;
}

void locate(const Setup& shared_setup, const Attractor* attractors, const Level* levels,
            std::span<Body> bodies, Entry* entries, u32* buckets) {
    const Setup setup = shared_setup;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        kick(&bodies[i], &setup, attractors);
        entries[i] = sphere_around(&bodies[i], 0, setup.horizon, &setup);
    }
    for (std::size_t i = 0; i < bodies.size(); ++i)
        buckets[i] = bucket_of(&bodies[i], entries[i], &setup, levels);
}

/// `add_pull` with a body in each lane, and so with the same bits.
void sum_pulls(const Setup& setup, std::span<const Body> sources, std::span<const Body> bodies, Pull* pulls) {
    constexpr hn::ScalableTag<double> reals;
    constexpr std::size_t width = hn::MaxLanes(reals);
    std::array<std::array<double, width>, 4> columns{};
    for (std::size_t first = 0; first < bodies.size(); first += width) {
        const std::size_t count = std::min(width, bodies.size() - first);
        for (std::size_t lane = 0; lane < count; ++lane) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                columns[axis][lane] = bodies[first + lane].position[axis];
            columns[3][lane] = bodies[first + lane].radius;
        }
        std::array sums{hn::Zero(reals), hn::Zero(reals), hn::Zero(reals), hn::Zero(reals)};
        for (const Body& source : sources) {
            const auto x = hn::Set(reals, source.position[0]) - hn::LoadU(reals, columns[0].data());
            const auto y = hn::Set(reals, source.position[1]) - hn::LoadU(reals, columns[1].data());
            const auto z = hn::Set(reals, source.position[2]) - hn::LoadU(reals, columns[2].data());
            const auto radii = hn::Set(reals, source.radius) + hn::LoadU(reals, columns[3].data());
            const auto squared = x * x + y * y + z * z;
            const auto softened = squared + hn::Set(reals, setup.softening_squared);
            const auto outside = hn::Max(softened, radii * radii);
            const auto factor =
                hn::IfThenElseZero(squared > hn::Zero(reals), hn::Set(reals, setup.gravity * source.mass) /
                                                                  (outside * hn::Sqrt(outside)));
            sums[0] = sums[0] + x * factor;
            sums[1] = sums[1] + y * factor;
            sums[2] = sums[2] + z * factor;
            sums[3] = sums[3] - factor * (hn::Set(reals, 1.5) * outside - hn::Set(reals, 0.5) * softened);
        }
        for (std::size_t i = 0; i < sums.size(); ++i) hn::StoreU(sums[i], reals, columns[i].data());
        for (std::size_t lane = 0; lane < count; ++lane)
            pulls[first + lane] = {{columns[0][lane], columns[1][lane], columns[2][lane]}, columns[3][lane]};
    }
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage)
MotionPasses motion_passes_here() {
    return {end_steps, locate, sum_pulls};
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::asteroids {

HWY_EXPORT(motion_passes_here);

MotionPasses best_motion_passes() {
    return HWY_DYNAMIC_DISPATCH(motion_passes_here)();
}

}  // namespace triptych::asteroids
#endif
