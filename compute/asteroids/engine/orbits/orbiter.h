// The Kepler method's step for one body at a time, as the kernels and the search for events need it.
#ifndef TRIPTYCH_ASTEROIDS_ORBITER_H
#define TRIPTYCH_ASTEROIDS_ORBITER_H

#include "compute/asteroids/engine/dynamics/lanes.h"
#include "compute/asteroids/model/ephemeris.h"

BEGIN_SHARED_CODE(asteroids)

#define EIGHTH_POWER(x) (((x) * (x) * ((x) * (x))) * ((x) * (x) * ((x) * (x))))

typedef struct {
    const OrbitSetup* setup;
    GLOBAL const Leg* leg;
    GLOBAL const Perturber* perturbers;  ///< those of this leg
} LegView;

#define LANES_FUNCTION SHARED_FUNCTION
#include "compute/asteroids/engine/orbits/kepler_step.h"
#undef LANES_FUNCTION

SHARED_FUNCTION Orbiter orbiter_of(const Body* body, u32 id, const OrbitSetup* setup,
                                   GLOBAL const float* yarkovsky) {
    const Orbiter orbiter = {{body->position[0], body->position[1], body->position[2]},
                             {body->velocity[0], body->velocity[1], body->velocity[2]},
                             {0, 0, 0},
                             setup->contact != CONTACT_IGNORED ? body->radius : 0,
                             id < setup->yarkovsky_count ? yarkovsky[id] : 0,
                             0,
                             0};
    return orbiter;
}

/// Gives a body the state of its orbiter. One that is gone stays at rest.
SHARED_FUNCTION void store_orbiter(const Orbiter* orbiter, Body* body) {
    for (int axis = 0; axis < 3; ++axis) {
        body->position[axis] = orbiter->position[axis];
        body->velocity[axis] = is_gone(body) ? 0 : orbiter->velocity[axis];
    }
}

/// The largest `urgency` of a body that may take a step of so many ticks.
SHARED_FUNCTION double urgency_limit(u64 ticks) {
    const double parts = 1 / ((double)ticks * LEGS_PER_TICK);
    return EIGHTH_POWER(parts);
}

END_SHARED_CODE

#endif
