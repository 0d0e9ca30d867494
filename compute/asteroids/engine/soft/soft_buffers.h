// The buffers of the soft contacts, and the geometry of one.
#ifndef TRIPTYCH_ASTEROIDS_SOFT_BUFFERS_H
#define TRIPTYCH_ASTEROIDS_SOFT_BUFFERS_H

#include "compute/asteroids/engine/collision/events.h"
#include "compute/asteroids/engine/collision/time_of_impact.h"
#include "compute/asteroids/engine/dynamics/spin.h"

BEGIN_SHARED_CODE(asteroids)

/// The numbers that contacts add up for a body: its acceleration, its angular acceleration, and its load.
/// They are integers, so their order does not matter. 1 / SUM_UNIT is the square of the frequency, for an
/// acceleration times the body's radius.
#define SUM_WORDS 7
#define SUM_LOAD 6
#define SUM_UNIT 0x1p-50F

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
/// The bits of the largest float of each kind of Demand.
#define SOFT_DEMAND(kind) (3U + (kind))
/// For each pass over the bodies: LAST_PASS, NO_PASS, or 0 for one that drifts.
#define SOFT_PASS(pass) (8U + (pass))
#define SOFT_COUNTERS SOFT_PASS(MAX_SUBSTEPS + 2U)
#define LAST_PASS 1U
#define NO_PASS 2U

/// The kinds of what a body demands of the next substeps. Times are in spans, and lengths in its radius.
#define DEMAND_STIFFNESS 0  ///< the square of the frequency
#define DEMAND_GRAVITY 1    ///< its acceleration by gravity
#define DEMAND_PULL 2       ///< the part of that from the sources
#define DEMAND_SPEED 3      ///< its speed after the substeps; huge if it touches nothing
#define DEMAND_KINDS 4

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
    GLOBAL const SoftContact* earlier;  ///< the last list, whose partners are ids
    GLOBAL ContactRange* ranges;        ///< where each id's contacts are in that
    GLOBAL u32* counters;
} SoftBuffers;

/// A body's partner as the body sees it. Walls and attractors do not move.
typedef struct {
    Real normal[3];    ///< towards the partner
    Real velocity[3];  ///< of the partner's centre
    Real overlap;      ///< in the body's radii
    Real ratio;        ///< the body's radius over the partner's; 0 for a wall
    Real share;        ///< the part of a change of their relative velocity that the body takes
    Real other_share;
} Facing;

SHARED_FUNCTION bool has_soft_contacts(const Body* body) {
    return body->radius > 0;
}

/// Sets all of `facing`, and returns true, if the gap is less than `reach` radii. A soft contact's wall is
/// FIRST_WALL + its axis at the box's low face, and 3 more at its high one.
SHARED_FUNCTION bool face_partner(Facing* facing, const Body* body, u32 partner, Real reach,
                                  const StepBuffers* buffers) {
    const Setup* setup = buffers->setup;
    facing->share = 1;
    facing->other_share = facing->ratio = facing->overlap = 0;
    if (partner >= FIRST_WALL && partner < FIRST_SOLID) {
        const bool is_high = partner >= FIRST_WALL + 3;
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_across = (partner - FIRST_WALL) % 3 == (u32)axis;
            const Real height = is_high ? gap_between(body->position[axis], setup->box_max[axis], setup)
                                        : gap_between(setup->box_min[axis], body->position[axis], setup);
            if (is_across) facing->overlap = 1 - height / body->radius;
            facing->normal[axis] = is_across ? (is_high ? 1.0F : -1.0F) : 0.0F;
            facing->velocity[axis] = -body->velocity[axis];
        }
        return facing->overlap > -reach;
    }
    const Body other = partner < FIRST_WALL ? buffers->bodies[partner]
                                            : body_of_attractor(&buffers->attractors[partner - FIRST_SOLID]);
    separation(body, &other, 0, setup, facing->normal, facing->velocity);
    const Real squared = dot_3(facing->normal, facing->normal);
    const Real limit = body->radius * (1 + reach) + other.radius;
    if (squared >= limit * limit || squared == 0) return false;
    const Real distance = sqrt(squared);
    const Real inverse = 1 / distance;
    for (int axis = 0; axis < 3; ++axis) facing->normal[axis] *= inverse;
    facing->overlap = (body->radius + other.radius - distance) / body->radius;
    facing->ratio = body->radius / other.radius;
    if (partner >= FIRST_WALL) return true;
    const Real per_mass = 1 / (body->mass + other.mass);
    facing->share = other.mass * per_mass;
    facing->other_share = body->mass * per_mass;
    return true;
}

/// The pull of cohesion between two that touch, over their reduced mass and the body's radius.
SHARED_FUNCTION Real cohesive_pull(const Body* body, const Facing* facing, const SoftSetup* soft) {
    if (soft->cohesion == 0 || !has_mass(body) || facing->share < 1e-20F) return 0;
    const Real width = facing->other_share != 0 ? 2 / (1 + facing->ratio) : 1;
    return soft->cohesion * 3.14159265F * width * width * body->radius / (body->mass * facing->share);
}

END_SHARED_CODE

#endif
