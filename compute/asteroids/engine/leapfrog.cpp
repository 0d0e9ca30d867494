#include "compute/asteroids/engine/leapfrog.hpp"

#include <utility>

#include "compute/asteroids/engine/dynamics/gravity.h"
#include "compute/asteroids/engine/dynamics/shear.h"

namespace triptych::asteroids {
namespace {

/// With the correction at its end, each hold is one long step of the velocity Verlet method.
void run_under_held_gravity(StepStages& stages, const Physics& physics, u64 steps, u32& held) {
    for (; steps != 0; --steps) {
        if (held == 0) stages.solve_gravity(0);
        stages.kick(Kick::held_half_step);
        stages.broad_phase();
        stages.resolve_contacts();
        stages.drift();
        stages.kick(Kick::held_half_step);
        if (++held == physics.gravity.held_steps)
            stages.solve_gravity(0.5 * physics.dt * std::exchange(held, 0));
    }
}

}  // namespace

void run_leapfrog(StepStages& stages, const Setup& setup, const Physics& physics, u64 steps, u32& held) {
    const Collisions collisions = physics.collisions;
    const bool kicks = has_sources(&setup);
    if (kicks && physics.gravity.held_steps > 1) {
        run_under_held_gravity(stages, physics, steps, held);
        return;
    }
    if (!kicks && collisions == Collisions::off && !is_sheared(&setup)) {  // each body can go on alone
        stages.coast(steps);
        return;
    }
    const auto kick = [&](Kick length) {
        if (!kicks) return;
        stages.solve_gravity(0);
        stages.kick(length);
    };
    for (u64 step = 0; step < steps; ++step) {
        if (step == 0) kick(Kick::half_step);
        if (collisions == Collisions::off) {
            stages.coast(1);
        } else {
            stages.broad_phase();
            stages.resolve_contacts();
            stages.drift();
        }
        // One pass closes this step and opens the next.
        kick(step + 1 < steps ? Kick::full_step : Kick::half_step);
    }
}

}  // namespace triptych::asteroids
