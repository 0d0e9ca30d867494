// Moves a body under its soft contacts and gravity, by the leapfrog.
#ifndef TRIPTYCH_ASTEROIDS_SUBSTEP_H
#define TRIPTYCH_ASTEROIDS_SUBSTEP_H

#include "compute/asteroids/engine/soft/listing.h"
#include "compute/asteroids/engine/soft/pressing.h"

BEGIN_SHARED_CODE(asteroids)

/// What a pass over the bodies is to do: one of LAST_PASS, NO_PASS and 0.
SHARED_FUNCTION u32 kind_of_pass(u32 pass, const SoftBuffers* soft) {
    const u32 kind = soft->counters[SOFT_PASS(pass)];
    return kind == 0 && pass == soft->setup->substeps ? LAST_PASS : kind;
}

/// Kicks a body with its sums, and unless the pass is the last, clears them and drifts it. A body that has
/// strayed from its listed path makes the next pass the last.
SHARED_FUNCTION void move_grain(u32 index, u32 pass, bool is_last, const StepBuffers* buffers,
                                const SoftBuffers* buffers_of_soft) {
    const Setup* setup = buffers->setup;
    const SoftSetup* soft = buffers_of_soft->setup;
    Body body = buffers->bodies[index];
    if (is_gone(&body)) return;
    Grain grain = buffers_of_soft->grains[index];
    GLOBAL i64* sums = buffers_of_soft->links[index].sums.words;
    const Real time = pass == 0 || is_last ? 0.5F * soft->substep : soft->substep;
    const Real unit = SUM_UNIT * soft->frequency * soft->frequency * time;
    Real change[3];
    for (int axis = 0; axis < 3; ++axis) {
        change[axis] = (Real)sums[axis] * unit * body.radius;
        grain.spin[axis] += (Real)sums[3 + axis] * unit;
    }
    add_gravity_of(buffers, index, &body, time, change);
    if (soft->spin_up != 0) {
        change[0] -= soft->spin_up * time * gap_between(0, body.position[1], setup);
        change[1] += soft->spin_up * time * gap_between(0, body.position[0], setup);
        grain.spin[2] += soft->spin_up * time;
    }
    for (int axis = 0; axis < 3; ++axis) body.velocity[axis] += change[axis];
    if (!is_last) {
        for (int word = 0; word < SUM_WORDS; ++word) sums[word] = 0;
        const Real per_speed = has_soft_contacts(&body) ? soft->span / body.radius : 0;
        float squared = 0;
        for (int axis = 0; axis < 3; ++axis) {
            body.position[axis] = shifted(body.position[axis], body.velocity[axis] * soft->substep, setup);
            if (is_periodic_on(setup, axis) || !has_soft_contacts(&body)) apply_boundary(&body, setup, axis);
            grain.gained[axis] += (float)(change[axis] * per_speed);
            squared += grain.gained[axis] * grain.gained[axis];
        }
        grain.deviation += (float)(sqrt((Real)squared) * soft->substep / soft->span);
        if (grain.deviation > MAX_DEVIATION)
            ATOMIC_EXCHANGE(&buffers_of_soft->counters[SOFT_PASS(pass + 1)], LAST_PASS);
    }
    buffers->bodies[index] = body;
    buffers_of_soft->grains[index] = grain;
}

/// Stores what a body's Grain and contacts have become, by id, after `elapsed`. Returns its DEMAND_SPEED.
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
        if (contact.partner < FIRST_WALL)
            buffers_of_soft->contacts[at].partner = buffers->ids[contact.partner];
    }
    buffers_of_soft->ranges[id] = links.own;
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

END_SHARED_CODE

#endif
