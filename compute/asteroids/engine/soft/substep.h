// Moves a body under its soft contacts and gravity, by the leapfrog.
#ifndef TRIPTYCH_ASTEROIDS_SUBSTEP_H
#define TRIPTYCH_ASTEROIDS_SUBSTEP_H

#include "compute/asteroids/engine/dynamics/integrator.h"
#include "compute/asteroids/engine/soft/listing.h"
#include "compute/asteroids/engine/soft/pressing.h"

BEGIN_SHARED_CODE(asteroids)

/// What a pass over the bodies is to do: one of LAST_PASS, NO_PASS and 0.
SHARED_FUNCTION u32 kind_of_pass(u32 pass, GLOBAL const u32* counters, u32 substeps) {
    const u32 kind = counters[SOFT_PASS(pass)];
    return kind == 0 && pass == substeps ? LAST_PASS : kind;
}

/// Wraps a body into the box. One that has no soft contacts also bounces off its walls.
SHARED_FUNCTION void bring_into_box(GLOBAL Body* stored, const Setup* setup) {
    Body body = *stored;
    for (int axis = 0; axis < 3; ++axis) {
        if (is_periodic_on(setup, axis) || !has_soft_contacts(&body)) apply_boundary(&body, setup, axis);
    }
    *stored = body;
}

/// Moves a body along its straight path for the setup's step.
SHARED_FUNCTION void drift_grain(GLOBAL Body* body, const Setup* setup) {
    bool is_outside = body->radius <= 0;
    for (int axis = 0; axis < 3; ++axis) {
        const Coordinate place = shifted(body->position[axis], body->velocity[axis] * setup->dt, setup);
        body->position[axis] = place;
        is_outside = is_outside || (is_periodic_on(setup, axis) &&
                                    (place < setup->box_min[axis] || place >= setup->box_max[axis]));
    }
    if (is_outside) bring_into_box(body, setup);
}

/// Moves a body along its epicycle for the setup's step, and adds what that does to its velocity to `change`.
SHARED_FUNCTION void drift_grain_in_shear(GLOBAL Body* stored, GLOBAL Real* spin, Real* change,
                                          const Setup* setup) {
    Body body = *stored;
    add_hill_acceleration_of(&body, setup->dt, setup, change);
    enter_chord(&body, setup);
    drift_along_chord(&body, setup);
    *stored = body;
    turn_spin_in_box(spin, setup);
}

/// Kicks a body with its sums, and unless the pass is the last, clears them and drifts it. A body that has
/// strayed from its listed path makes the next pass the last. The setup's step must be the substep.
SHARED_FUNCTION void move_grain(u32 index, u32 pass, bool is_last, const StepBuffers* buffers,
                                const SoftBuffers* buffers_of_soft) {
    const Setup* setup = buffers->setup;
    const SoftSetup* soft = buffers_of_soft->setup;
    GLOBAL Body* body = &buffers->bodies[index];
    GLOBAL Grain* grain = &buffers_of_soft->grains[index];
    GLOBAL i64* sums = buffers_of_soft->links[index].sums.words;
    const Body before = *body;
    if (is_gone(&before)) return;
    const Real time = time_of_pass(pass, is_last, soft);
    const Real unit = SUM_UNIT * soft->frequency * soft->frequency * time;
    Real change[3];
    for (int axis = 0; axis < 3; ++axis) {
        change[axis] = (Real)sums[axis] * unit * before.radius;
        grain->spin[axis] += (Real)sums[3 + axis] * unit;
    }
    add_gravity_of(buffers, index, &before, time, change);
    if (soft->spin_up != 0) {
        change[0] -= soft->spin_up * time * gap_between(0, before.position[1], setup);
        change[1] += soft->spin_up * time * gap_between(0, before.position[0], setup);
        grain->spin[2] += soft->spin_up * time;
    }
    for (int axis = 0; axis < 3; ++axis) body->velocity[axis] = before.velocity[axis] + change[axis];
    if (is_last) return;

    for (int word = 0; word < SUM_WORDS; ++word) sums[word] = 0;
    if (is_sheared(setup)) {
        drift_grain_in_shear(body, grain->spin, change, setup);
    } else {
        drift_grain(body, setup);
    }
    const Real per_speed = has_soft_contacts(&before) ? soft->span / before.radius : 0;
    float squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const float gained = grain->gained[axis] + (float)(change[axis] * per_speed);
        grain->gained[axis] = gained;
        squared += gained * gained;
    }
    grain->deviation += (float)(sqrt((Real)squared) * (soft->substep / soft->span));
    if (grain->deviation > MAX_DEVIATION)
        ATOMIC_EXCHANGE(&buffers_of_soft->counters[SOFT_PASS(pass + 1)], LAST_PASS);
}

/// Returns the time that a span's substeps took. The host has moved the images of a shearing box on by all
/// that were planned, so this takes back the rest.
SHARED_FUNCTION Real end_span(Setup* setup, const SoftBuffers* soft) {
    const u32 taken = substeps_taken(soft->counters, soft->setup->substeps);
    setup->shear_shift = shear_shift_at(-(Real)(soft->setup->substeps - taken) * soft->setup->substep, setup);
    return (Real)taken * soft->setup->substep;
}

/// Stores what a body's Grain has become after `elapsed` in its Rotor. Returns its DEMAND_SPEED.
SHARED_FUNCTION float close_grain(u32 index, Real elapsed, const StepBuffers* buffers,
                                  const SoftBuffers* buffers_of_soft) {
    const SoftSetup* soft = buffers_of_soft->setup;
    const Body body = buffers->bodies[index];
    const u32 id = buffers->ids[index];
    const GrainLinks links = buffers_of_soft->links[index];
    i64 energy = 0;
    bool is_parting = false;
    for (u32 at = links.own.first; at < links.own.first + links.own.count; ++at) {
        const SoftContact contact = buffers_of_soft->contacts[at];
        if (contact.age != 0 || soft->cohesion != 0) {
            const Facing facing = facing_of(&body, contact.partner, buffers);
            energy += (i64)(energy_in(&contact, &body, &facing, soft) / SUM_UNIT);
            is_parting =
                is_parting || (soft->parting_rate != 0 && contact.slack > DEEP_SLACK * soft->rest_overlap &&
                               facing.overlap - contact.slack < 0.8F * soft->rest_overlap);
        }
    }
    const Real unit = SUM_UNIT * soft->frequency * soft->frequency * body.radius;
    Rotor rotor = buffers->rotors[id];
    for (int axis = 0; axis < 3; ++axis) rotor.spin[axis] = buffers_of_soft->grains[index].spin[axis];
    rotor.stored_energy = (Real)energy * unit * body.radius * body.mass;
    rotor.load = bounded_float((Real)links.sums.words[SUM_LOAD] * unit);
    turn_rotor(&rotor, elapsed);
    buffers->rotors[id] = rotor;
    if (is_gone(&body)) return 0;
    const bool is_held = links.own.count != 0 || links.sums.words[SUM_LOAD] != 0;
    return is_held && !is_parting ? bounded_float(speed_of(&body) * soft->span / body.radius) : 1e30F;
}

SHARED_FUNCTION u32 count_histories(ContactRange range, const SoftBuffers* soft) {
    u32 count = 0;
    for (u32 at = range.first; at < range.first + range.count; ++at)
        count += has_history(&soft->contacts[at]) ? 1 : 0;
    return count;
}

/// Keeps a body's contacts that have a history for the next list, from `first` on. Returns their number.
SHARED_FUNCTION u32 keep_histories(u32 index, u32 first, const StepBuffers* buffers,
                                   const SoftBuffers* soft) {
    const ContactRange own = soft->links[index].own;
    ContactRange kept = {first, 0};
    for (u32 at = own.first; at < own.first + own.count; ++at) {
        if (!has_history(&soft->contacts[at])) continue;
        SoftContact contact = soft->contacts[at];
        if (contact.partner < FIRST_WALL) contact.partner = buffers->ids[contact.partner];
        soft->kept[first + kept.count++] = contact;
    }
    soft->ranges[buffers->ids[index]] = kept;
    return kept.count;
}

END_SHARED_CODE

#endif
