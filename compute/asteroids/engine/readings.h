// What pictures and the host learn about a body.
#ifndef TRIPTYCH_ASTEROIDS_READINGS_H
#define TRIPTYCH_ASTEROIDS_READINGS_H

#include "compute/asteroids/engine/collision/grid.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION Real kinetic_energy(const Body* body) {
    return 0.5F * body->mass * dot_3(body->velocity, body->velocity);
}

/// Two sources share the energy that lies between them. `pulled` is the potential of the sources.
SHARED_FUNCTION Real potential_energy(const Body* body, u32 id, Real pulled, const Setup* setup,
                                      GLOBAL const Attractor* attractors) {
    Real potential = id >= setup->first_source ? 0.5F * pulled : pulled;
    for (u32 i = 0; i < setup->attractors; ++i) {
        const Attractor attractor = attractors[i];
        Real towards[3];
        const Real squared = offset_to(body->position, attractor.position, setup, towards);
        if (squared > 0) potential -= attractor.gm / sqrt(squared);
    }
    return body->mass * potential;
}

SHARED_FUNCTION Sums sums_of(const Body* body, u32 id, Real pulled, const Setup* setup,
                             GLOBAL const Attractor* attractors) {
    const Sums sums = {kinetic_energy(body), potential_energy(body, id, pulled, setup, attractors),
                       is_gone(body) ? 0U : 1U};
    return sums;
}

SHARED_FUNCTION void add_sums(Sums* sums, Sums more) {
    sums->kinetic_energy += more.kinetic_energy;
    sums->potential_energy += more.potential_energy;
    sums->bodies += more.bodies;
}

/// The id's place in the selection, or NOBODY.
SHARED_FUNCTION u32 slot_in(Selection selection, u32 id) {
    const u32 offset = id - selection.first;
    if (offset > (selection.count - 1) * selection.stride || offset % selection.stride != 0) return NOBODY;
    return offset / selection.stride;
}

/// Its cell is the finest level's that holds its centre.
SHARED_FUNCTION Sprite sprite_of(const Body* body, u32 id, Mark mark, const Setup* setup,
                                 const Anchor* anchor) {
    Sprite sprite;
    sprite.hash_index = 0;
    for (int axis = 2; axis >= 0; --axis) {
        const u32 place = place_on_axis(body->position[axis], setup, axis);
        const Real offset = gap_between(anchor->position[axis], body->position[axis], setup);
        const Real in_cell = (Real)(place * setup->cells[axis]) * 0x1p-32F * setup->cell_size[axis];
        sprite.position[axis] = (float)offset * setup->length_unit;
        sprite.cell_corner[axis] = (float)(offset - in_cell) * setup->length_unit;
        sprite.hash_index = sprite.hash_index * setup->cells[axis] + cell_on_axis(place, setup->cells[axis]);
    }
    sprite.radius = is_gone(body) ? -1 : (float)body->radius * setup->length_unit;
    sprite.speed = (float)speed_of(body) * setup->speed_unit;
    sprite.id = id;
    sprite.hits = mark.hits;
    sprite.steps_since_hit = mark.hits != 0 ? setup->step - mark.step : NOBODY;
    return sprite;
}

END_SHARED_CODE

#endif
