#pragma once

#include <span>

#include "compute/asteroids/calendar.hpp"
#include "compute/asteroids/search.h"

namespace triptych::asteroids {

/// The inner loops of the cpu engine, compiled for the best instruction set that the processor has. Each is
/// one thread's share of a pass.
struct CpuPasses {
    /// Returns whether all go on along the same straight lines.
    bool (*end_steps)(const Setup& setup, const Attractor* attractors, std::span<Body> bodies);
    /// Kicks, and finds each body's entry and bucket.
    void (*locate)(const Setup& setup, const Attractor* attractors, const Level* levels,
                   std::span<Body> bodies, Entry* entries, u32* buckets);
    void (*sum_pulls)(const Setup& setup, std::span<const Body> sources, std::span<const Body> bodies,
                      Pull* pulls);
    /// Notes when the bodies `begin` .. `end - 1` may have their first contact with each other body.
    void (*fill_calendar)(const Field& field, const Calendar& calendar, u32 begin, u32 end);
    /// For SEARCH_CHOOSE or passing. It notes these bodies' later contacts too.
    void (*search)(const Field& field, const Calendar& calendar, std::span<const u32> bodies, u32 purpose,
                   u32 round);
    void (*settle)(const Field& field, std::span<const u32> bodies, u32 round);
};

CpuPasses best_cpu_passes();

}  // namespace triptych::asteroids
