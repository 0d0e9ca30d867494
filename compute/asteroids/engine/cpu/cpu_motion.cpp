#include "compute/asteroids/engine/cpu/cpu_motion.hpp"

#include <algorithm>
#include <array>

#include "compute/asteroids/engine/collision/broad_phase_grid.h"
#include "compute/asteroids/engine/dynamics/integrator.h"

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
        : has_walls_(has_walls(&setup)),
          is_open_(is_open(&setup)),
          dt_(on_axes(std::array{setup.dt, setup.dt, setup.dt}.data())),
          box_min_(on_axes(setup.box_min)),
          box_size_(on_axes(setup.box_size)) {}

    /// Drifts a body, unless it comes near a face of the box. Returns whether it did.
    HWY_INLINE bool try_drift(Body& body) const {
        auto* numbers = reinterpret_cast<double*>(&body);
        const Axes moved = hn::LoadU(axes, numbers) + hn::LoadU(axes, numbers + 4) * dt_;
        const Axes offset = moved - box_min_;
        const Axes margin =
            has_walls_ ? hn::MulAdd(box_size_, hn::Set(axes, WALL_MARGIN), hn::Set(axes, body.radius))
                       : hn::Zero(axes);
        const auto is_clear = hn::And(offset >= margin, offset < box_size_ - margin);
        if (!is_open_ && !hn::AllFalse(axes, hn::AndNot(is_clear, hn::FirstN(axes, 3)))) return false;
        hn::StoreU(moved, axes, numbers);
        return true;
    }

private:
    static constexpr hn::FixedTag<double, 4> axes{};
    using Axes = hn::Vec<decltype(axes)>;

    static Axes on_axes(const double* values) {
        return hn::LoadU(axes, std::array{values[0], values[1], values[2], 0.0}.data());
    }

    bool has_walls_, is_open_;
    Axes dt_, box_min_, box_size_;
};
#else
struct Drifter {
    const Setup& setup;

    bool try_drift(Body& body) const {
        if (is_open(&setup)) end_step(&body, &setup, nullptr);
        return is_open(&setup);
    }
};
#endif

bool end_steps(const Setup& shared_setup, const Attractor* attractors, std::span<Body> bodies) {
    const Setup setup = shared_setup;  // a copy cannot alias the bodies, and stays in registers
    const Drifter drifter{setup};
    const bool only_drifts = !has_fixed_gravity(&setup) && !is_sheared(&setup);
    bool keeps_paths = true;
    for (Body& body : bodies) {
        __builtin_prefetch(&body + 32, 1);
        if (only_drifts && drifter.try_drift(body)) [[likely]]
            continue;
        const Body before = body;
        end_step(&body, &setup, attractors);
        for (int axis = 0; axis < 3; ++axis) {
            keeps_paths &= body.velocity[axis] == before.velocity[axis] &&
                           (!has_walls(&setup) ||
                            body.position[axis] == before.position[axis] + before.velocity[axis] * setup.dt);
        }
    }
    return keeps_paths;
}

void locate(const Setup& shared_setup, const Attractor* attractors, const Level* levels,
            std::span<Body> bodies, BoundingSphere* spheres, u32* buckets) {
    const Setup setup = shared_setup;
    if (is_sheared(&setup)) {  // in one loop, each body would wait for its long chain of operations
        const double stretch = grid_stretch(&setup);
        for (Body& body : bodies) begin_step(&body, &setup, attractors);
        for (std::size_t i = 0; i < bodies.size(); ++i)
            spheres[i] = sheared_sphere_around(&bodies[i], 0, setup.horizon, stretch, &setup);
    } else {
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            begin_step(&bodies[i], &setup, attractors);
            spheres[i] = sphere_around(&bodies[i], 0, setup.horizon, &setup);
        }
    }
    for (std::size_t i = 0; i < bodies.size(); ++i)
        buckets[i] = bucket_of(&bodies[i], spheres[i], &setup, levels);
}

MotionPasses motion_passes_here() {
    return {end_steps, locate};
}

}  // namespace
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
