// The force of a soft contact: a spring and a dashpot along the normal, and springs against sliding and
// turning that slip at Coulomb's limit. Every contact has the same frequency, whatever its masses, so one
// substep suits all.
//
// Forces are in units of the reduced mass times the owner's radius times the square of the frequency. Both
// bodies get the same force at the same point, so momentum and angular momentum hold to rounding.
#ifndef TRIPTYCH_ASTEROIDS_CONTACT_LAW_H
#define TRIPTYCH_ASTEROIDS_CONTACT_LAW_H

#include "compute/asteroids/engine/soft/soft_buffers.h"

BEGIN_SHARED_CODE(asteroids)

/// The normal force of a spring with this compression and rate of compression. It never pulls. `fresh` is the
/// length of a substep in radians if the contact has begun within the last one, so that the dashpot acts for
/// only that part of it, and else 0.
SHARED_FUNCTION Real normal_force(Real compression, Real rate, Real damping, Real fresh) {
    return larger(compression + 2 * damping * (rate * fresh > compression ? compression / fresh : rate), 0);
}

/// Sets `force` to that of a spring and its dashpot, up to `limit`. At the limit the spring slips.
SHARED_FUNCTION void slipping_force(Real* force, Real* spring, const Real* rate, Real stiffness, Real limit) {
    for (int axis = 0; axis < 3; ++axis)
        force[axis] = stiffness * (spring[axis] + 2 * SHEAR_DAMPING * rate[axis]);
    const Real squared = dot_3(force, force);
    if (squared <= limit * limit) return;
    const Real scale = limit / sqrt(squared);
    const Real stretch = stiffness * stiffness * dot_3(spring, spring);
    const Real kept = stretch > limit * limit ? limit / sqrt(stretch) : 1;
    for (int axis = 0; axis < 3; ++axis) {
        force[axis] *= scale;
        spring[axis] *= kept;
    }
}

/// Adapts a contact to a new frequency. A lasting one keeps its force, and one in an impact its energy.
SHARED_FUNCTION void rescale_contact(SoftContact* contact, Real overlap, Real rescale) {
    const Real factor = contact->age > LASTING_AGE ? rescale * rescale : rescale;
    contact->offset = (float)larger(overlap - (overlap - contact->offset) * factor, 0);
    for (int axis = 0; axis < 3; ++axis) {
        contact->shear[axis] *= (float)factor;
        contact->roll[axis] *= (float)factor;
    }
}

/// What a contact does to its owner, besides the normal force.
typedef struct {
    Real force[3];
    Real moment[3];  ///< the normal times that force
    Real torque[3];  ///< against turning
} Friction;

/// Stretches a contact's springs for `angle` radians of the frequency, and returns their forces. Spins are
/// per radian.
SHARED_FUNCTION Friction rub(SoftContact* contact, const Facing* facing, const Real* velocity,
                             const Real* spin, const Real* other_spin, Real arm, Real other_arm,
                             Real pressure, Real angle, const SoftSetup* soft) {
    Friction friction = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    Real spring[3];
    Real rate[3];
    Real turned[3];
    Real both[3];
    const Real* normal = facing->normal;
    if (soft->friction != 0) {
        for (int axis = 0; axis < 3; ++axis) both[axis] = arm * spin[axis] + other_arm * other_spin[axis];
        cross_3(normal, both, rate);
        for (int axis = 0; axis < 3; ++axis) spring[axis] = contact->shear[axis];
        cross_3(normal, spring, turned);
        const Real twist =
            facing->other_share != 0 ? 0.5F * angle * (dot_3(normal, spin) + dot_3(normal, other_spin)) : 0;
        const Real closing = dot_3(velocity, normal);
        const Real tilt = dot_3(spring, normal);
        for (int axis = 0; axis < 3; ++axis) {
            rate[axis] += velocity[axis] - closing * normal[axis];
            spring[axis] += rate[axis] * angle + twist * turned[axis] - tilt * normal[axis];
        }
        slipping_force(friction.force, spring, rate, SHEAR_STIFFNESS, soft->friction * pressure);
        cross_3(normal, friction.force, friction.moment);
        for (int axis = 0; axis < 3; ++axis) contact->shear[axis] = (float)spring[axis];
    }
    if (soft->rolling_friction == 0) return friction;
    for (int axis = 0; axis < 3; ++axis) {
        rate[axis] = other_spin[axis] - spin[axis];
        both[axis] = facing->other_share != 0 ? 0.5F * (spin[axis] + other_spin[axis]) : 0;
        spring[axis] = contact->roll[axis];
    }
    cross_3(both, spring, turned);
    for (int axis = 0; axis < 3; ++axis) spring[axis] += (rate[axis] + turned[axis]) * angle;
    slipping_force(friction.torque, spring, rate, ROLL_STIFFNESS,
                   soft->rolling_friction * pressure / (1 + facing->ratio));
    for (int axis = 0; axis < 3; ++axis) contact->roll[axis] = (float)spring[axis];
    return friction;
}

SHARED_FUNCTION void begin_contact(SoftContact* contact, u32 index, Real rate, u32 pass,
                                   const StepBuffers* buffers, const SoftSetup* soft) {
    contact->age = 1e-6F;
    if (contact->partner >= FIRST_WALL && contact->partner < FIRST_SOLID) return;
    count_collision(buffers, index, contact->partner, soft->start + (Real)pass * soft->substep);
    if (rate < 0.125F * soft->impact_overlap) return;  // settling leaves no mark
    mark_passing(buffers, index);
    if (contact->partner < FIRST_WALL) mark_passing(buffers, contact->partner);
}

/// Brings a contact up to the `pass`th substep, and sets what it adds to the sums of its owner and its
/// partner. Returns false if that is nothing.
SHARED_FUNCTION bool press(GLOBAL SoftContact* stored, u32 index, const Body* body, u32 pass,
                           const StepBuffers* buffers, const SoftBuffers* buffers_of_soft, ContactSums* own,
                           ContactSums* other) {
    const SoftSetup* soft = buffers_of_soft->setup;
    Facing facing;
    const bool is_near =
        face_partner(&facing, body, stored->partner, soft->cohesion != 0 ? COHESION_RANGE : 0, buffers);
    if (!is_near && stored->age == 0 && stored->offset == 0) return false;
    SoftContact contact = *stored;
    const Real depth = is_near ? facing.overlap - contact.offset : -COHESION_RANGE;
    if (pass == 0 && soft->rescale != 1 && depth > 0)
        rescale_contact(&contact, facing.overlap, soft->rescale);
    if (depth <= 0) {
        const SoftContact apart = {
            contact.partner, 0, is_near ? (float)larger(facing.overlap, 0) : 0, {0, 0, 0}, {0, 0, 0}};
        contact = apart;
        *stored = apart;
        if (!is_near || soft->cohesion == 0) return false;
    }

    const Real per_radian = 1 / soft->frequency;
    const Real angle = pass != 0 ? soft->substep * soft->frequency : 0;
    const Real compression = facing.overlap - contact.offset;
    const bool is_body = contact.partner < FIRST_WALL;
    const Real arm = is_body ? 1 - 0.5F * facing.overlap : 1;
    const Real other_reach = 1 - 0.5F * facing.overlap * facing.ratio;  // its arm in its own radii
    Real pressure = 0;
    Friction friction = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    if (depth > 0) {
        Real velocity[3];
        Real spin[3];
        Real other_spin[3];
        const Real per_speed = per_radian / body->radius;
        for (int axis = 0; axis < 3; ++axis) {
            velocity[axis] = facing.velocity[axis] * per_speed;
            spin[axis] = buffers_of_soft->grains[index].spin[axis] * per_radian;
            other_spin[axis] = is_body ? buffers_of_soft->grains[contact.partner].spin[axis] * per_radian : 0;
        }
        const Real rate = -dot_3(velocity, facing.normal);
        if (contact.age == 0) {
            begin_contact(&contact, index, rate, pass, buffers, soft);
        } else if (contact.age <= LASTING_AGE) {
            contact.age += (float)angle;
        }
        const bool lasts = contact.age > LASTING_AGE;
        pressure =
            normal_force(compression, rate, lasts ? larger(soft->damping, LASTING_DAMPING) : soft->damping,
                         contact.age <= 1e-6F ? soft->substep * soft->frequency : 0);
        friction = rub(&contact, &facing, velocity, spin, other_spin, arm,
                       is_body ? other_reach / facing.ratio : 0, pressure, angle, soft);
        const bool has_gravity = has_fixed_gravity(buffers->setup) || buffers->setup->has_pulls != 0;
        if (lasts && has_gravity && compression < 0.9F * soft->rest_overlap)
            contact.offset = (float)larger(contact.offset - HEALING_RATE * compression * angle, 0);
        *stored = contact;
    }

    const Real push = pressure - cohesive_pull(body, &facing, soft) * per_radian * per_radian *
                                     (compression < 0 ? 1 + compression / COHESION_RANGE : 1);
    const Real share = facing.share / SUM_UNIT;
    const Real other_share = facing.other_share * facing.ratio / SUM_UNIT;
    for (int axis = 0; axis < 3; ++axis) {
        const Real force = friction.force[axis] - push * facing.normal[axis];
        own->words[axis] = (i64)(share * force);
        other->words[axis] = (i64)(-other_share * force);
        own->words[3 + axis] = (i64)(2.5F * share * (arm * friction.moment[axis] + friction.torque[axis]));
        other->words[3 + axis] =
            (i64)(2.5F * other_share *
                  (other_reach * friction.moment[axis] - facing.ratio * friction.torque[axis]));
    }
    own->words[SUM_LOAD] = (i64)(share * pressure);
    other->words[SUM_LOAD] = (i64)(other_share * pressure);
    return true;
}

/// The energy in a contact's springs and cohesion, in units of the owner's mass times the square of its
/// radius times the frequency.
SHARED_FUNCTION Real energy_in(const SoftContact* contact, const Body* body, const Facing* facing,
                               const SoftSetup* soft) {
    const Real compression = facing->overlap - contact->offset;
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
