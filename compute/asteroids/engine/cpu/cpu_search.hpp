// The cpu engine's loops over contacts: the broad phase's sweep, the searches of a round, and the response.
#pragma once

#include <span>

#include "compute/asteroids/engine/collision/broad_phase.h"
#include "compute/asteroids/engine/cpu/contact_schedule.hpp"

namespace triptych::asteroids {

/// The columns that the cpu engine adds to the table of segments, for each one's SweptBody: three of
/// velocity, and the radius.
constexpr u32 swept_columns = 4;

/// Functions that are compiled for the best instruction set that the processor has. Each does one thread's
/// slice of a pass.
struct SearchPasses {
    /// Notes when the bodies `begin` .. `end - 1` may have their first contact with each other body.
    void (*fill_schedule)(const StepBuffers& buffers, const ContactSchedule& schedule, u32 begin, u32 end);
    /// Builds the segment grid on one thread, if that pays for so many searches.
    void (*build_segment_grid)(const StepBuffers& buffers, u32 searches);
    /// Searches around each of the bodies, for any purpose but SEARCH_OVERLAPS. It notes their later contacts
    /// in the schedule too.
    void (*search)(const StepBuffers& buffers, const ContactSchedule& schedule, std::span<const u32> bodies,
                   u32 purpose, u32 round, bool are_rechecks);
    /// Resolves the bodies' chosen contacts. Moves those that stay active to the front of `bodies`, and
    /// returns their number.
    u32 (*resolve)(const StepBuffers& buffers, std::span<u32> bodies, u32 round);
};

SearchPasses best_search_passes();

}  // namespace triptych::asteroids
