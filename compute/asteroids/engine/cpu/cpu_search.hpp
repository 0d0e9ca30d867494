#pragma once

#include <span>

#include "compute/asteroids/engine/collision/search.h"
#include "compute/asteroids/engine/cpu/calendar.hpp"

namespace triptych::asteroids {

/// After the trails' own columns, the cpu engine keeps each piece's Glide: three of velocity, and the radius.
constexpr u32 glide_columns = 4;

/// The cpu engine's loops over contacts, compiled for the best instruction set that the processor has. Each
/// is one thread's share of a pass.
struct SearchPasses {
    /// Notes when the bodies `begin` .. `end - 1` may have their first contact with each other body.
    void (*fill_calendar)(const Field& field, const Calendar& calendar, u32 begin, u32 end);
    /// For one thread, before so many searches.
    void (*lay_trails)(const Field& field, u32 searches);
    /// For any purpose but overlaps. It notes these bodies' later contacts too.
    void (*search)(const Field& field, const Calendar& calendar, std::span<const u32> bodies, u32 purpose,
                   u32 round, bool are_poked);
    /// Moves those that stay awake to the front of `bodies`, and returns their number.
    u32 (*settle)(const Field& field, std::span<u32> bodies, u32 round);
};

SearchPasses best_search_passes();

}  // namespace triptych::asteroids
