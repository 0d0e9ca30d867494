// Brings a listed pair to the contact law and back.
#ifndef TRIPTYCH_ASTEROIDS_PRESSING_H
#define TRIPTYCH_ASTEROIDS_PRESSING_H

#include "compute/asteroids/engine/dynamics/lanes.h"
#include "compute/asteroids/engine/soft/soft_buffers.h"

BEGIN_SHARED_CODE(asteroids)

/// The age of a contact in the substep in which it begins.
#define FIRST_AGE 0x1p-20F
/// A factor on the mass of a body that a contact is not to move.
#define IMMOVABLE 0x1p30F

#define LANES_FUNCTION SHARED_FUNCTION
#include "compute/asteroids/engine/soft/contact_law.h"
#undef LANES_FUNCTION

/// How far from a body's centre, in its radii, a partner's surface feels a force.
SHARED_FUNCTION Real reach_of_force(const SoftSetup* soft) {
    return soft->cohesion != 0 ? 1 + COHESION_RANGE : 1;
}

/// Fills a Pressing, and chooses the restitution of a contact that has not begun. It returns false instead if
/// the two have no history and are too far apart for a force.
SHARED_FUNCTION bool load_pressing(Pressing* pressing, GLOBAL SoftContact* contact, u32 index,
                                   const Body* body, const StepBuffers* buffers, const SoftBuffers* soft) {
    const u32 partner = contact->partner;
    pressing->other_radius = locate_partner(pressing->gap, pressing->velocity, body, partner, buffers);
    const Real limit = body->radius * reach_of_force(soft->setup) + pressing->other_radius;
    const Real squared = dot_3(pressing->gap, pressing->gap);
    if (squared >= limit * limit && !has_history(contact)) return false;
    for (u32 axis = 0; axis < 3; ++axis) {
        pressing->spin[axis] = soft->grains[index].spin[axis];
        pressing->other_spin[axis] = partner < FIRST_WALL ? soft->grains[partner].spin[axis] : 0;
        pressing->shear[axis] = contact->shear[axis];
        pressing->roll[axis] = contact->roll[axis];
    }
    pressing->radius = body->radius;
    pressing->mass = body->mass;
    pressing->other_mass = partner < FIRST_WALL ? buffers->bodies[partner].mass : 0;
    if (partner < FIRST_WALL &&
        is_held_without_recoil(buffers, index, partner, pressing->gap, pressing->velocity))
        pressing->other_mass *= IMMOVABLE;
    if (partner < FIRST_WALL &&
        is_held_without_recoil(buffers, partner, index, pressing->gap, pressing->velocity))
        pressing->mass *= IMMOVABLE;
    pressing->is_flat = is_wall(partner) ? 1 : 0;
    pressing->age = contact->age;
    pressing->slack = contact->slack;
    if (follows_bridges(buffers->setup) && contact->age == 0 && squared > 0)
        contact->restitution =
            (float)restitution_at(-dot_3(pressing->gap, pressing->velocity) / sqrt(squared), buffers->setup);
    pressing->restitution = contact->restitution;
    return true;
}

/// Counts a contact that has just begun, with this rate of compression, as a collision.
SHARED_FUNCTION void note_beginning(u32 index, u32 partner, Real rate, u32 pass, const StepBuffers* buffers,
                                    const SoftSetup* soft) {
    if (is_wall(partner)) return;
    count_collision(buffers, index, partner, soft->start + (Real)pass * soft->substep);
    if (rate < 0.125F * soft->impact_overlap) return;  // settling leaves no mark
    mark_passing(buffers, index);
    if (partner < FIRST_WALL) mark_passing(buffers, partner);
}

SHARED_FUNCTION void store_history(const Pressing* pressing, GLOBAL SoftContact* contact) {
    contact->age = (float)pressing->age;
    contact->slack = (float)pressing->slack;
    for (u32 axis = 0; axis < 3; ++axis) {
        contact->shear[axis] = (float)pressing->shear[axis];
        contact->roll[axis] = (float)pressing->roll[axis];
    }
}

/// What a body's own contacts add to the stress of a shearing box in one pass. Like ContactSums, they are
/// integers.
typedef struct {
    i64 words[STRESS_WORDS];
} Virial;

/// The gap, in the owner's radii, that leaves a word of ContactSums the same in a Virial.
#define VIRIAL_GAP 0x1p12F

/// Adds a contact between two bodies, which accelerates its owner by the three words of ContactSums in `own`.
SHARED_FUNCTION void add_to_virial(Virial* virial, const Real* gap, Real radius, const i64* own) {
    const Real scale = -1 / (VIRIAL_GAP * radius);
    for (int axis = 0; axis < 3; ++axis) virial->words[axis] += (i64)(gap[axis] * scale * (Real)own[axis]);
    virial->words[3] += (i64)(gap[0] * scale * (Real)own[1]);
}

/// For how long the forces of a pass act.
SHARED_FUNCTION Real time_of_pass(u32 pass, bool is_last, const SoftSetup* soft) {
    return pass == 0 || is_last ? 0.5F * soft->substep : soft->substep;
}

SHARED_FUNCTION void add_virial_to_stress(u32 index, const Virial* virial, Real time,
                                          const StepBuffers* buffers, const SoftSetup* soft) {
    const Real speed = soft->frequency * buffers->bodies[index].radius;
    const Real unit = SUM_UNIT * VIRIAL_GAP * speed * speed * time * buffers->bodies[index].mass;
    for (u32 word = 0; word < STRESS_WORDS; ++word) {
        if (virial->words[word] != 0)
            buffers->stresses[(u64)STRESS_WORDS * buffers->ids[index] + word] +=
                (Real)virial->words[word] * unit;
    }
}

/// The energy in a contact's springs and cohesion, in units of the owner's mass times the square of its
/// radius times the frequency.
SHARED_FUNCTION Real energy_in(const SoftContact* contact, const Body* body, const Facing* facing,
                               const SoftSetup* soft) {
    const Real compression = facing->overlap - contact->slack;
    const Real pressed = larger(compression, 0);
    const Real reached = larger(COHESION_RANGE + compression - pressed, 0);
    Real energy = pressed * pressed;
    for (int axis = 0; axis < 3; ++axis)
        energy += SHEAR_STIFFNESS * contact->shear[axis] * contact->shear[axis] +
                  ROLL_STIFFNESS * contact->roll[axis] * contact->roll[axis];
    const Real pull = cohesive_pull(body, facing, soft) / (soft->frequency * soft->frequency);
    return facing->share * (0.5F * energy - pull * (pressed + 0.5F * reached * reached / COHESION_RANGE));
}

END_SHARED_CODE

#endif
