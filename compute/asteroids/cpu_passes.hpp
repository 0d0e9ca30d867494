#pragma once

#include <span>

#include "compute/asteroids/search.h"

namespace triptych::asteroids {

/// The inner loops of the cpu engine, compiled for the best instruction set that the processor has. Each is
/// one thread's share of a pass.
struct CpuPasses {
    /// Ends the step before if `ends_step`, kicks, and finds each body's entry and bucket.
    void (*locate)(const Setup& setup, const Attractor* attractors, const Level* levels, bool ends_step,
                   std::span<Body> bodies, Entry* entries, u32* buckets);
    /// Wakes the bodies `begin` .. `end - 1` that have a contact in this step, and their partners.
    void (*wake_contacts)(const Field& field, u32 begin, u32 end);
    void (*choose)(const Field& field, std::span<const u32> bodies, u32 round);
    void (*settle)(const Field& field, std::span<const u32> bodies, u32 round);
};

CpuPasses best_cpu_passes();

}  // namespace triptych::asteroids
