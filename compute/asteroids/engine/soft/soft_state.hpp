// What soft contacts remember from one step to the next, as the host holds it.
#pragma once

#include "compute/asteroids/engine/tolerances.h"
#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

struct SoftState {
    double frequency = 0;    ///< of the contacts' springs
    double span = 0;         ///< for how long the next list is made, or 0 before the first
    double quiet_time = 0;   ///< for how long all bodies have rested, in units of sqrt(r / g)
    double trial_speed = 0;  ///< the greatest speed, in sqrt(g r), when the last SLEEP_TRIAL began

    double needed_frequency = 0;  ///< the highest that was wanted of late

    /// A field that sleeps is not stepped, until a body is added or the physics changes.
    [[nodiscard]] bool is_asleep() const { return quiet_time >= SLEEP_TIME; }
};

struct OwnedContact {
    u32 owner = 0;
    SoftContact contact{};
};

struct SoftMemory {
    SoftState state{};
    std::vector<OwnedContact> contacts{};  ///< those that have a history, in order of their two ids
};

}  // namespace triptych::asteroids
