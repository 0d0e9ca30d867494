#include "compute/asteroids/engine/leapfrog.hpp"

#include "compute/asteroids/engine/dynamics/gravity.h"
#include "compute/asteroids/engine/dynamics/shear.h"

namespace triptych::asteroids {

void run_leapfrog(StepStages& stages, const Setup& setup, Collisions collisions, u64 steps) {
    const bool kicks = has_sources(&setup);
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
