// The buffers of the soft contacts, and the geometry of one.
#ifndef TRIPTYCH_ASTEROIDS_SOFT_BUFFERS_H
#define TRIPTYCH_ASTEROIDS_SOFT_BUFFERS_H

#include "compute/asteroids/engine/collision/events.h"
#include "compute/asteroids/engine/collision/restitution.h"
#include "compute/asteroids/engine/collision/time_of_impact.h"
#include "compute/asteroids/engine/dynamics/spin.h"

BEGIN_SHARED_CODE(asteroids)

/// The numbers that contacts add up for a body: its acceleration, its angular acceleration, and its load.
/// They are integers, so their order does not matter. 1 / SUM_UNIT is the square of the frequency, for an
/// acceleration times the body's radius.
#define SUM_WORDS 7
#define SUM_LOAD 6
#define SUM_UNIT 0x1p-47F

/// Up to this reduced mass, one of a pair has no mass.
#define NO_REDUCED_MASS (0.25F * LEAST_MASS)

typedef struct {
    i64 words[SUM_WORDS];
} ContactSums;

/// What the soft contacts keep for a body by index, besides its Grain.
typedef struct {
    ContactSums sums;
    ContactRange own;
} GrainLinks;

/// The indices of the soft contacts' counters.
#define SOFT_LISTED 0U
/// Set if a body has more than MAX_OWN_CONTACTS.
#define SOFT_CROWDED 1U
#define SOFT_COLLISIONS 2U
/// The contacts that have a history when the list ends.
#define SOFT_KEPT 3U
/// The bodies that are faster than `still_speed` when the list ends.
#define SOFT_MOVING 4U
/// The bits of the largest float of each kind of Demand.
#define SOFT_DEMAND(kind) (5U + (kind))
/// For each pass over the bodies: LAST_PASS, NO_PASS, or 0 for one that drifts.
#define SOFT_PASS(pass) (SOFT_DEMAND(DEMAND_KINDS) + (pass))
#define SOFT_COUNTERS SOFT_PASS(MAX_SUBSTEPS + 2U)
#define LAST_PASS 1U
#define NO_PASS 2U

/// The kinds of what a body demands of the next substeps. Times are in spans, and lengths in its radius.
#define DEMAND_STIFFNESS 0  ///< the square of the frequency that its weight and cohesion need
#define DEMAND_GRAVITY 1    ///< its acceleration by gravity
#define DEMAND_PULL 2       ///< the part of that from the sources
#define DEMAND_SPEED 3      ///< its speed after the substeps; huge if it is free, or parts from an overlap
#define DEMAND_CLOSING 4    ///< the speed at which it closes on a partner
#define DEMAND_LOAD 5       ///< the force of a lasting contact's spring, over the reduced mass
#define DEMAND_LOSS 6       ///< 1 - the least restitution of its impacts, under Bridges' law
#define DEMAND_KINDS 7

typedef struct {
    float of[DEMAND_KINDS];
} Demands;

SHARED_FUNCTION void keep_larger(Demands* largest, Demands demands) {
    for (int kind = 0; kind < DEMAND_KINDS; ++kind)
        largest->of[kind] = demands.of[kind] > largest->of[kind] ? demands.of[kind] : largest->of[kind];
}

/// How many of a span's substeps were taken before its list had to be renewed.
SHARED_FUNCTION u32 substeps_taken(GLOBAL const u32* counters, u32 substeps) {
    u32 taken = 1;
    while (taken < substeps && counters[SOFT_PASS(taken)] != LAST_PASS) ++taken;
    return taken;
}

typedef struct {
    const SoftSetup* setup;
    GLOBAL Grain* grains;
    GLOBAL GrainLinks* links;
    GLOBAL SoftContact* contacts;
    GLOBAL SoftContact* kept;     ///< those of the last list that have a history; their partners are ids
    GLOBAL ContactRange* ranges;  ///< where each id's contacts are among those
    GLOBAL u32* counters;
} SoftBuffers;

/// A body's partner as the body sees it. Walls and attractors do not move.
typedef struct {
    Real overlap;  ///< in the body's radii
    Real closing;  ///< the rate at which that grows
    Real width;    ///< the radius of the cross-section that cohesion acts on, in the body's
    Real share;    ///< the part of a change of their relative velocity that the body takes
} Facing;

SHARED_FUNCTION bool has_soft_contacts(const Body* body) {
    return body->radius > 0;
}

SHARED_FUNCTION bool has_history(GLOBAL const SoftContact* contact) {
    return contact->age + contact->slack != 0;
}

SHARED_FUNCTION bool is_wall(u32 partner) {
    return partner >= FIRST_WALL && partner < FIRST_SOLID;
}

/// Sets `r` and `v` to a partner's centre and its velocity as the body sees them, and returns its radius. A
/// soft contact's wall is FIRST_WALL + its axis at the box's low face, and 3 more at its high one. It is
/// taken for a ball like the body, just behind that face.
SHARED_FUNCTION Real locate_partner(Real* r, Real* v, const Body* body, u32 partner,
                                    const StepBuffers* buffers) {
    const Setup* setup = buffers->setup;
    if (!is_wall(partner)) {
        const Body other = partner < FIRST_WALL
                               ? buffers->bodies[partner]
                               : body_of_attractor(&buffers->attractors[partner - FIRST_SOLID]);
        separation(body, &other, 0, setup, r, v);
        return other.radius;
    }
    const bool is_high = partner >= FIRST_WALL + 3;
    for (int axis = 0; axis < 3; ++axis) {
        const Real height = is_high ? gap_between(body->position[axis], setup->box_max[axis], setup)
                                    : gap_between(setup->box_min[axis], body->position[axis], setup);
        const Real distance = larger(height + body->radius, 0.01F * body->radius);
        r[axis] = (partner - FIRST_WALL) % 3 != (u32)axis ? 0 : (is_high ? distance : -distance);
        v[axis] = -body->velocity[axis];
    }
    return body->radius;
}

SHARED_FUNCTION Facing facing_of(const Body* body, u32 partner, const StepBuffers* buffers) {
    Real r[3];
    Real v[3];
    const Real other_radius = locate_partner(r, v, body, partner, buffers);
    const Real distance = sqrt(dot_3(r, r));
    const Real other_mass = partner < FIRST_WALL ? buffers->bodies[partner].mass : 0;
    const Facing facing = {(body->radius + other_radius - distance) / body->radius,
                           distance > 0 ? -dot_3(r, v) / (distance * body->radius) : 0,
                           other_mass != 0 ? 2 * other_radius / (body->radius + other_radius) : 1,
                           other_mass != 0 ? other_mass / (body->mass + other_mass) : 1};
    return facing;
}

/// The pull of cohesion between two that touch, over their reduced mass and the body's radius.
SHARED_FUNCTION Real cohesive_pull(const Body* body, const Facing* facing, const SoftSetup* soft) {
    const Real reduced_mass = body->mass * facing->share;
    return soft->cohesion == 0 || reduced_mass <= NO_REDUCED_MASS
               ? 0
               : soft->cohesion * 3.14159265F * facing->width * facing->width * body->radius / reduced_mass;
}

END_SHARED_CODE

#endif
