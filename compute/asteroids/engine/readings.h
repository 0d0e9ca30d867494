// What pictures and the host read from a body: its energies and its Sprite.
#ifndef TRIPTYCH_ASTEROIDS_READINGS_H
#define TRIPTYCH_ASTEROIDS_READINGS_H

#include "compute/asteroids/engine/collision/broad_phase_grid.h"
#include "compute/asteroids/engine/dynamics/gravity.h"
#include "compute/asteroids/engine/dynamics/spin.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION Real kinetic_energy(const Body* body) {
    return 0.5F * body->mass * dot_3(body->velocity, body->velocity);
}

/// The energy of spin counts as kinetic, and that in soft contacts as potential.
SHARED_FUNCTION Sums sums_of(const Body* body, const Rotor* rotor, u32 id, Real source_potential,
                             const Setup* setup, GLOBAL const Attractor* attractors) {
    Sums sums = {kinetic_energy(body) + rotational_energy(body, rotor),
                 potential_energy(body, id, source_potential, setup, attractors) +
                     (setup->spin_kind == SPIN_BY_CONTACTS ? rotor->stored_energy : 0),
                 is_gone(body) ? 0U : 1U};
    if (is_sheared(setup)) sums.potential_energy += tidal_energy(body, setup);
    return sums;
}

SHARED_FUNCTION void add_sums(Sums* sums, Sums more) {
    sums->kinetic_energy += more.kinetic_energy;
    sums->potential_energy += more.potential_energy;
    sums->bodies += more.bodies;
}

/// The index of an id in the selection, or NOBODY.
SHARED_FUNCTION u32 slot_in(Selection selection, u32 id) {
    const u32 offset = id - selection.first;
    if (offset > (selection.count - 1) * selection.stride || offset % selection.stride != 0) return NOBODY;
    return offset / selection.stride;
}

/// The index of an id in an ascending list, or NOBODY.
SHARED_FUNCTION u32 slot_among(GLOBAL const u32* ids, u32 count, u32 id) {
    u32 low = 0;
    for (u32 high = count; low < high;) {
        const u32 middle = (low + high) / 2;
        if (ids[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && ids[low] == id ? low : NOBODY;
}

/// Marks a body that the host has changed as hit in the last step.
SHARED_FUNCTION void mark_changed(GLOBAL Mark* mark, u32 step) {
    if (mark->hits == 0) mark->hits = 1;
    mark->step = step;
}

/// A body as it is drawn. Its cell is the one of the finest level that holds its centre.
SHARED_FUNCTION Sprite sprite_of(const Body* body, u32 id, Mark mark, Rotor rotor, const Setup* setup,
                                 const Anchor* anchor) {
    Sprite sprite;
    sprite.hash_index = 0;
    for (int axis = 2; axis >= 0; --axis) {
        const u32 position = torus_position(body->position[axis], setup, axis);
        const Real offset = gap_between(anchor->position[axis], body->position[axis], setup);
        const Real in_cell = (Real)(position * setup->cells[axis]) * 0x1p-32F * setup->cell_size[axis];
        sprite.position[axis] = (float)offset * setup->length_unit;
        sprite.cell_corner[axis] = (float)(offset - in_cell) * setup->length_unit;
        sprite.hash_index =
            sprite.hash_index * setup->cells[axis] + cell_on_axis(position, setup->cells[axis]);
    }
    sprite.radius = is_gone(body) ? -1 : (float)body->radius * setup->length_unit;
    Body seen = *body;
    if (is_sheared(setup)) seen.velocity[1] = velocity_over_shear(body, setup);
    sprite.speed = (float)speed_of(&seen) * setup->speed_unit;
    sprite.id = id;
    sprite.hits = mark.hits;
    sprite.steps_since_hit = mark.hits != 0 ? setup->step - mark.step : NOBODY;
    if (setup->spin_kind == SPIN_STEADY) turn_rotor(&rotor, (Real)setup->step * setup->dt);
    for (int axis = 0; axis < 3; ++axis) sprite.turn[axis] = (short)(rotor.turn[axis] * 32767);
    sprite.turn[3] = setup->spin_kind != SPIN_NONE ? 32767 : 0;
    const float rate_unit = setup->speed_unit / setup->length_unit;
    sprite.spin = (float)sqrt(dot_3(rotor.spin, rotor.spin)) * rate_unit;
    sprite.load = setup->spin_kind == SPIN_BY_CONTACTS ? rotor.load * setup->speed_unit * rate_unit : 0;
    return sprite;
}

END_SHARED_CODE

#endif
