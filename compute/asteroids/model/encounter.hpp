// What happens to a body on its orbit: close approaches, impacts, and its removal from the field.
#pragma once

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

struct Encounter {
    enum class Kind : u8 {
        approach,  ///< the least distance from a planet, or where the body hits it
        impact,    ///< the body has hit a planet, and is gone
        fall,      ///< the body has hit the Sun or fallen into an attractor, and is gone
        escape,    ///< the body has left the system, and is gone
    };

    Kind kind = Kind::approach;
    u32 body = 0;
    u32 planet = NOBODY;  ///< the planet's id, for an approach or an impact
    u64 step = 0;         ///< the steps that were done before it
    double time = 0;      ///< from step 0
    double distance = 0;  ///< from the centre of the planet, or else of the attractor
    double speed = 0;     ///< relative to that
};

}  // namespace triptych::asteroids
