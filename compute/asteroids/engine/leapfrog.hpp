// The order of a step's stages under the leapfrog, for the engines of all devices.
#pragma once

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

enum class Kick : u8 { half_step, full_step, held_half_step };

/// The stages of a step over all bodies, as an engine runs them on its device.
///
/// The attractors' gravity has no stage of its own. It needs no other body, so its opening half kick is part
/// of `broad_phase` and its closing one part of `drift`, which saves two passes over memory.
class StepStages {
public:
    StepStages() = default;
    StepStages(const StepStages&) = delete;
    StepStages& operator=(const StepStages&) = delete;
    virtual ~StepStages() = default;

    /// Has the GravitySolver find the accelerations that the sources give, unless they are still known. If
    /// the setup `has_pulls`, it also runs `hold_acceleration` on each body.
    virtual void solve_gravity(double correction) = 0;
    /// Adds those accelerations to the velocities, or for a held step the ones in the table of pulls.
    virtual void kick(Kick length) = 0;
    /// Sorts the bodies into the grid, and lists those that may have a contact in this step.
    virtual void broad_phase() = 0;
    /// Runs the narrow phase and the response, in rounds; see collision/rounds.h.
    virtual void resolve_contacts() = 0;
    /// Moves the bodies along their straight paths to the step's end, and applies the boundary.
    virtual void drift() = 0;
    /// Takes each body by itself through steps that have no contacts: only attractors, drift and boundary.
    /// A shearing box allows one step at a time.
    virtual void coast(u64 steps) = 0;

    /// Only sorts the bodies into the grid, by their paths for a span of time as they are seen from a
    /// velocity.
    virtual void sort_paths(double span, const Triple& frame) = 0;
    /// Tells the engine that other passes than these have moved the bodies.
    virtual void note_movement() = 0;
    /// Moves the images of a shearing box on by a time for which other passes than these have moved the
    /// bodies.
    virtual void slide(double time) = 0;
    /// Counts steps that these stages have not.
    virtual void count_steps(u64 steps) = 0;
};

/// Runs steps of the kick-drift-kick leapfrog, with the contacts inside the drift. For a small field without
/// sources, the kernel `step_in_one_group` runs the same stages in one launch. `held` counts the steps that
/// have had the present gravity. The engine may be read or changed only while it is 0.
void run_leapfrog(StepStages& stages, const Setup& setup, const Physics& physics, u64 steps, u32& held);

}  // namespace triptych::asteroids
