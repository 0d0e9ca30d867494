// The buffers that the collision stages work on, and the lists of bodies that they keep from round to round.
#ifndef TRIPTYCH_ASTEROIDS_STEP_BUFFERS_H
#define TRIPTYCH_ASTEROIDS_STEP_BUFFERS_H

#include "compute/asteroids/engine/collision/broad_phase_grid.h"
#include "compute/asteroids/engine/dynamics/gravity.h"

BEGIN_SHARED_CODE(asteroids)

/// The bodies in bucket order, and all that a step keeps beside them. A body's index is its position in that
/// order. The order within a bucket is arbitrary, and no result depends on it: ties go by id.
typedef struct {
    const Setup* setup;
    GLOBAL const Level* levels;
    GLOBAL const u32* starts;  ///< each bucket's first body, and after the last bucket the first that is gone
    GLOBAL Body* bodies;
    GLOBAL const u32* ids;
    GLOBAL const u32* centres;  ///< the bounding spheres' centres, a column for each axis
    GLOBAL float* bounds;       ///< the radii of the bounding spheres; 0 for a body on the overflow list
    GLOBAL StepHistory* histories;
    GLOBAL Contact* contacts;
    GLOBAL u32* lists;     ///< ACTIVE_LIST, RECHECK_LIST and OVERFLOW_LIST
    GLOBAL u32* segments;  ///< the segment grid of broad_phase_overflow.h
    GLOBAL u32* counters;
    GLOBAL u32* collisions;  ///< COLLISION_COUNT, or a thread's own count that it adds to that
    Columns columns;
    GLOBAL const Attractor* attractors;
    GLOBAL Real* pulls;    ///< three numbers for each id, if the setup `has_pulls`
    GLOBAL Rotor* rotors;  ///< by id, if the setup has spin
    GLOBAL Event* events;
    GLOBAL Real* stresses;  ///< STRESS_WORDS numbers for each id, in a shearing box
} StepBuffers;

/// The bodies that had a contact in the round before. Even and odd rounds have a list each.
#define ACTIVE_LIST(buffers, round) ((buffers)->lists + (u64)((round) & 1U) * (buffers)->setup->stride)
/// The bodies that must choose anew in this round, because another has found a contact with them.
#define RECHECK_LIST(buffers) ((buffers)->lists + (u64)2 * (buffers)->setup->stride)
/// The bodies that have outgrown their level of the grid; see broad_phase_overflow.h.
#define OVERFLOW_LIST(buffers) ((buffers)->lists + (u64)3 * (buffers)->setup->stride)
#define LIST_COLUMNS 4U

/// One worker's part of a job: the items first, first + stride ...
typedef struct {
    u32 first, stride;
} WorkSlice;

/// The slice of a worker that does a job alone.
SHARED_FUNCTION WorkSlice all_work() {
    const WorkSlice slice = {0, 1};
    return slice;
}

SHARED_FUNCTION BoundingSphere sphere_at(const StepBuffers* buffers, u32 index) {
    BoundingSphere sphere;
    for (u32 axis = 0; axis < 3; ++axis)
        sphere.centre[axis] = buffers->centres[(u64)axis * buffers->setup->stride + index];
    sphere.bound = buffers->bounds[index];
    return sphere;
}

/// The time from which both bodies are on their present paths.
SHARED_FUNCTION Real on_paths_since(const StepBuffers* buffers, u32 a, u32 b) {
    return larger(buffers->histories[a].since, buffers->histories[b].since);
}

#define ROUND_BITS 24

SHARED_FUNCTION u32 bounces_of(const StepBuffers* buffers, u32 index) {
    return buffers->histories[index].changed_round >> ROUND_BITS;
}

/// Whether both bodies have bounced at least so often in this step.
SHARED_FUNCTION bool have_bounced(const StepBuffers* buffers, u32 a, u32 b, u32 times) {
    return bounces_of(buffers, a) >= times && bounces_of(buffers, b) >= times;
}

/// Whether the body has changed its path in the round before this one.
SHARED_FUNCTION bool has_just_changed(const StepBuffers* buffers, u32 index, u32 round) {
    return (buffers->histories[index].changed_round ^ round) << (32 - ROUND_BITS) == 0;
}

/// Adds a body's acceleration at the step's start to `sum`.
SHARED_FUNCTION void add_gravity_of(const StepBuffers* buffers, u32 index, const Body* body, Real factor,
                                    Real* sum) {
    add_fixed_gravity(sum, body->position, factor, buffers->setup, buffers->attractors);
    for (u32 axis = 0; axis < 3 && buffers->setup->has_pulls != 0; ++axis)
        sum[axis] += factor * buffers->pulls[(u64)3 * buffers->ids[index] + axis];
}

/// Adds to the collisional stress of a shearing box that a contact has given `impulse` to the body at `r`
/// from the other. It goes to the sums of the body `index`, which no other worker may add to at the same
/// time.
SHARED_FUNCTION void add_stress(const StepBuffers* buffers, u32 index, const Real* r, const Real* impulse) {
    if (!is_sheared(buffers->setup)) return;
    GLOBAL Real* stress = buffers->stresses + (u64)STRESS_WORDS * buffers->ids[index];
    for (int axis = 0; axis < 3; ++axis) stress[axis] += r[axis] * impulse[axis];
    stress[3] += r[0] * impulse[1];
}

/// Whether a heavier body pulls a light one that does not pull back, and holds it at this separation and
/// velocity. Their contact must then not push the heavier one, or the pair would drive itself along.
SHARED_FUNCTION bool is_held_without_recoil(const StepBuffers* buffers, u32 light, u32 heavy, const Real* r,
                                            const Real* v) {
    const Setup* setup = buffers->setup;
    if (setup->has_pulls == 0 || buffers->ids[light] >= setup->first_source ||
        buffers->ids[heavy] < setup->first_source)
        return false;
    const Real mass = buffers->bodies[heavy].mass;
    return mass > buffers->bodies[light].mass && dot_3(v, v) * sqrt(dot_3(r, r)) < 2 * setup->gravity * mass;
}

SHARED_FUNCTION bool have_just_met(const StepBuffers* buffers, u32 a, u32 b) {
    return buffers->histories[a].last_partner == b + 1 && buffers->histories[b].last_partner == a + 1;
}

/// Whether the caller is the first to list the body for a round, or with `to_resolve` the first to resolve
/// its contact in that round.
SHARED_FUNCTION bool claim(const StepBuffers* buffers, u32 index, u32 round, bool to_resolve) {
    const u32 claim_stamp = 2 * round + (to_resolve ? 2 : 1);
    return ATOMIC_EXCHANGE(&buffers->histories[index].claim_stamp, claim_stamp) != claim_stamp;
}

SHARED_FUNCTION void list_as_active(const StepBuffers* buffers, u32 index, u32 round) {
    ACTIVE_LIST(buffers, round)[ATOMIC_ADD(&buffers->counters[ACTIVE_COUNT(round)], 1U)] = index;
}

/// Lists a body for the first round, unless it is listed already.
SHARED_FUNCTION void activate(const StepBuffers* buffers, u32 index) {
    if (claim(buffers, index, 0, false)) list_as_active(buffers, index, 0);
}

/// Whether a body of `mass` that chooses one of mass `than` is a light impactor of it.
SHARED_FUNCTION bool is_much_lighter(Real mass, Real than) {
    return LIGHT_MASS_RATIO * mass <= than;
}

/// Whether the body is active and must choose its contact anew. Otherwise its choice stands, until a body
/// that has changed its path requests a recheck.
SHARED_FUNCTION bool must_choose(const StepBuffers* buffers, u32 index, u32 round) {
    if (round == 0) return true;
    const u32 last_choice = buffers->histories[index].last_choice;
    if (last_choice == 0) return false;
    return has_just_changed(buffers, index, round) || has_just_changed(buffers, last_choice - 1, round) ||
           is_much_lighter(buffers->bodies[index].mass, buffers->bodies[last_choice - 1].mass);
}

/// Makes a body choose anew in this round, unless it does so anyway.
SHARED_FUNCTION void request_recheck(const StepBuffers* buffers, u32 index, u32 round) {
    if (!must_choose(buffers, index, round) && claim(buffers, index, round, false))
        RECHECK_LIST(buffers)[ATOMIC_ADD(&buffers->counters[RECHECK_COUNT(round)], 1U)] = index;
}

END_SHARED_CODE

#endif
