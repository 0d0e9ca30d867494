// Brings a listed pair to the contact law and back. A Pressing is read and written number by number, so that
// the processor can fill one lane of a vector at a time.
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

/// The places of a Pressing's members, in Lanes.
#define AT_GAP 0
#define AT_VELOCITY 3
#define AT_SPIN 6
#define AT_OTHER_SPIN 9
#define AT_RADII 12
#define AT_MASSES 14
#define AT_IS_FLAT 16
#define AT_AGE 17
#define AT_SLACK 18
#define AT_SHEAR 19
#define AT_ROLL 22
#define AT_RATE 25
#define AT_OWN 26
#define AT_OTHER (AT_OWN + SUM_WORDS)

/// Fills a Pressing, whose numbers are `stride` apart. If the two are too far apart for a force, it returns
/// false and clears their history instead.
SHARED_FUNCTION bool load_pressing(Real* numbers, u64 stride, GLOBAL SoftContact* contact, u32 index,
                                   const Body* body, const StepBuffers* buffers, const SoftBuffers* soft) {
    const u32 partner = contact->partner;
    Real r[3];
    Real v[3];
    const Real other_radius = locate_partner(r, v, body, partner, buffers);
    const Real limit = body->radius * (soft->setup->cohesion != 0 ? 1 + COHESION_RANGE : 1) + other_radius;
    const Real squared = dot_3(r, r);
    if (squared >= limit * limit || squared == 0) {
        const SoftContact apart = {partner, 0, 0, {0, 0, 0}, {0, 0, 0}};
        if (contact->age != 0 || contact->slack != 0) *contact = apart;
        return false;
    }
    for (u32 axis = 0; axis < 3; ++axis) {
        numbers[(AT_GAP + axis) * stride] = r[axis];
        numbers[(AT_VELOCITY + axis) * stride] = v[axis];
        numbers[(AT_SPIN + axis) * stride] = soft->grains[index].spin[axis];
        numbers[(AT_OTHER_SPIN + axis) * stride] =
            partner < FIRST_WALL ? soft->grains[partner].spin[axis] : 0;
        numbers[(AT_SHEAR + axis) * stride] = contact->shear[axis];
        numbers[(AT_ROLL + axis) * stride] = contact->roll[axis];
    }
    numbers[AT_RADII * stride] = body->radius;
    numbers[(AT_RADII + 1) * stride] = other_radius;
    numbers[AT_MASSES * stride] = body->mass;
    numbers[(AT_MASSES + 1) * stride] = partner < FIRST_WALL ? buffers->bodies[partner].mass : 0;
    if (partner < FIRST_WALL && is_held_without_recoil(buffers, index, partner, r, v))
        numbers[(AT_MASSES + 1) * stride] *= IMMOVABLE;
    if (partner < FIRST_WALL && is_held_without_recoil(buffers, partner, index, r, v))
        numbers[AT_MASSES * stride] *= IMMOVABLE;
    numbers[AT_IS_FLAT * stride] = is_wall(partner) ? 1 : 0;
    numbers[AT_AGE * stride] = contact->age;
    numbers[AT_SLACK * stride] = contact->slack;
    return true;
}

/// Stores a contact's new history, and counts it as a collision if it has just begun.
SHARED_FUNCTION void store_pressing(const Real* numbers, u64 stride, GLOBAL SoftContact* contact, u32 index,
                                    u32 pass, const StepBuffers* buffers, const SoftSetup* soft) {
    const bool begins = contact->age == 0 && numbers[AT_AGE * stride] != 0;
    contact->age = (float)numbers[AT_AGE * stride];
    contact->slack = (float)numbers[AT_SLACK * stride];
    for (u32 axis = 0; axis < 3; ++axis) {
        contact->shear[axis] = (float)numbers[(AT_SHEAR + axis) * stride];
        contact->roll[axis] = (float)numbers[(AT_ROLL + axis) * stride];
    }
    if (!begins || is_wall(contact->partner)) return;
    count_collision(buffers, index, contact->partner, soft->start + (Real)pass * soft->substep);
    if (numbers[AT_RATE * stride] < 0.125F * soft->impact_overlap) return;  // settling leaves no mark
    mark_passing(buffers, index);
    if (contact->partner < FIRST_WALL) mark_passing(buffers, contact->partner);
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
