// The cpu engine's direct sum of gravity: every source's part of every body's acceleration, in order of the
// sources' ids.
#include <algorithm>
#include <array>

#include "compute/asteroids/engine/cpu/gravity/gravity_solver.hpp"
#include "compute/asteroids/engine/dynamics/gravity.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/asteroids/engine/cpu/gravity/direct_sum.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sums `add_source_gravity` with a body in each lane, and so with the same bits.
void sum_over_sources(const Setup& setup, std::span<const Body> sources, std::span<const Body> bodies,
                      Acceleration* accelerations) {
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
            accelerations[first + lane] = {{columns[0][lane], columns[1][lane], columns[2][lane]},
                                           columns[3][lane]};
    }
}

}  // namespace
}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::asteroids {
namespace {

HWY_EXPORT(sum_over_sources);

class CpuDirectSum final : public CpuGravitySolver {
public:
    void solve(const GravityProblem& problem, const EwaldTable& ewald, const Attractor* attractors,
               CpuBuffers& buffers) override {
        buffers.make_room_for_accelerations();
        Acceleration* const accelerations = buffers.accelerations();
        const Setup& setup = problem.setup;
        const auto sum = [&](std::span<const Body> bodies, Acceleration* sums) {
            if (!is_periodic(&setup)) {
                HWY_DYNAMIC_DISPATCH(sum_over_sources)(setup, sources_, bodies, sums);
                return;
            }
            for (std::size_t i = 0; i < bodies.size() && !buffers.is_stopped(); ++i) {
                sums[i] = {};
                for (const Body& source : sources_)
                    add_periodic_gravity(&sums[i], &bodies[i], &source, &setup, &ewald);
            }
        };
        sources_.resize(source_count(&setup));
        const StepBuffers view = buffers.view(setup);
        buffers.for_each_body([&](u32 index) {
            if (view.ids[index] >= setup.first_source)
                sources_[view.ids[index] - setup.first_source] = view.bodies[index];
        });
        sources_.resize(std::min(problem.end_of_sources, setup.bodies) - setup.first_source);
        std::erase_if(sources_, [](const Body& source) { return !has_mass(&source); });
        Acceleration recoil{};
        if (setup.recoils != 0) {
            const Body centre = centre_of_frame(attractors);
            sum({&centre, 1}, &recoil);
        }
        buffers.for_each_slice(
            [&](u32 begin, u32 end) {
                sum(buffers.bodies_in(begin, end), accelerations + begin);
                for (Acceleration& acceleration : std::span(accelerations + begin, end - begin)) {
                    for (int axis = 0; axis < 3; ++axis) acceleration.vector[axis] -= recoil.vector[axis];
                }
            },
            sources_.size() > 64 ? 64 : CpuBuffers::body_grain);
    }

private:
    std::vector<Body> sources_;  // in order of id
};

}  // namespace

std::unique_ptr<CpuGravitySolver> make_cpu_direct_sum() {
    return std::make_unique<CpuDirectSum>();
}

}  // namespace triptych::asteroids
#endif
