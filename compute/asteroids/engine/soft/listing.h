// The broad phase of the soft contacts. Each body lists the larger ones that it may touch within a span of
// time, so a giant has no long list. Whether a pair is listed depends on the two alone, and not on the grid.
#ifndef TRIPTYCH_ASTEROIDS_LISTING_H
#define TRIPTYCH_ASTEROIDS_LISTING_H

#include "compute/asteroids/engine/soft/soft_buffers.h"

BEGIN_SHARED_CODE(asteroids)

typedef struct {
    u32 partners[MAX_OWN_CONTACTS];
    u32 count;  ///< it may exceed the room
} PartnerList;

SHARED_FUNCTION void add_partner(PartnerList* list, u32 partner) {
    if (list->count < MAX_OWN_CONTACTS) list->partners[list->count] = partner;
    ++list->count;
}

/// Whether the straight paths of two bodies come within their margins during the span.
SHARED_FUNCTION bool may_touch(const Body* a, const Body* b, Real span, const Setup* setup) {
    Real r[3];
    Real v[3];
    separation(a, b, 0, setup, r, v);
    const Real reach = (1 + LIST_MARGIN) * (a->radius + b->radius);
    return dot_3(r, r) < reach * reach || time_of_impact(r, v, reach, 0, 0, span, false, setup) != NEVER;
}

/// Whether the first of two bodies owns their contact.
SHARED_FUNCTION bool owns_contact(u32 index, u32 other, const StepBuffers* buffers) {
    const Real radius = buffers->bodies[index].radius;
    const Real other_radius = buffers->bodies[other].radius;
    return radius != other_radius ? radius < other_radius : buffers->ids[index] < buffers->ids[other];
}

/// The levels of the grid that hold a body, a bit each.
SHARED_FUNCTION u32 levels_in_use(const StepBuffers* buffers) {
    u32 bits = 0;
    for (u32 number = 0; number < buffers->setup->levels; ++number) {
        const Level level = buffers->levels[number];
        const u32 past = level.first_bucket + level.cells[0] * level.cells[1] * level.cells[2];
        if (buffers->starts[level.first_bucket] != buffers->starts[past]) bits |= 1U << number;
    }
    return bits;
}

SHARED_FUNCTION void cells_to_search(CellRange* cells, const BoundingSphere* sphere, const Level* level,
                                     const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis)
        cells[axis] =
            cells_around(sphere->centre[axis], (sphere->bound + level->reach) * setup->ticks_per_unit[axis],
                         level->cells[axis]);
}

/// The starts of the buckets in one row of the cells to search.
SHARED_FUNCTION GLOBAL const u32* row_of_cells(const CellRange* cells, u32 j, u32 k, const Level* level,
                                               const StepBuffers* buffers) {
    const u32 row =
        cell_in(cells[2], k, level->cells[2]) * level->cells[1] + cell_in(cells[1], j, level->cells[1]);
    return buffers->starts + (level->first_bucket + row * level->cells[0]);
}

SHARED_FUNCTION void list_in_level(PartnerList* list, u32 index, const Body* body, Level level, Real span,
                                   const StepBuffers* buffers) {
    const Setup* setup = buffers->setup;
    const BoundingSphere sphere = sphere_at(buffers, index);
    CellRange cells[3];
    cells_to_search(cells, &sphere, &level, setup);
    const u32 past = cells[0].first + cells[0].count;
    const u32 parts = past > level.cells[0] ? 2 : 1;
    for (u32 k = 0; k < cells[2].count; ++k) {
        for (u32 run = 0; run < parts * cells[1].count; ++run) {
            const bool is_wrapped = run >= cells[1].count;
            GLOBAL const u32* starts =
                row_of_cells(cells, is_wrapped ? run - cells[1].count : run, k, &level, buffers);
            const u32 end = starts[is_wrapped ? past - level.cells[0] : (parts == 2 ? level.cells[0] : past)];
            for (u32 other = starts[is_wrapped ? 0 : cells[0].first]; other < end; ++other) {
                const BoundingSphere near = sphere_at(buffers, other);
                if (squared_distance(sphere.centre, near.centre, setup) >
                        (sphere.bound + near.bound) * (sphere.bound + near.bound) ||
                    !owns_contact(index, other, buffers))
                    continue;
                const Body other_body = buffers->bodies[other];
                if (may_touch(body, &other_body, span, setup)) add_partner(list, other);
            }
        }
    }
}

/// Lists the bodies whose contact with this one it would own. `levels` is from `levels_in_use`.
SHARED_FUNCTION void list_neighbours(PartnerList* list, u32 index, const Body* body, u32 levels, Real span,
                                     const StepBuffers* buffers) {
    for (u32 number = 0; levels >> number != 0; ++number) {
        const Level level = buffers->levels[number];
        if ((levels >> number & 1U) != 0 && body->radius * buffers->setup->inverse_unit <= level.reach)
            list_in_level(list, index, body, level, span, buffers);
    }
}

/// Adds the walls and attractors to a body's neighbours. It reports and empties a list that is too long.
SHARED_FUNCTION void finish_list(PartnerList* list, const Body* body, const StepBuffers* buffers,
                                 const SoftBuffers* soft) {
    if (!has_soft_contacts(body)) return;
    const Setup* setup = buffers->setup;
    const Real span = soft->setup->span;
    for (int axis = 0; axis < 3; ++axis) {
        const Real reach = (1 + LIST_MARGIN) * body->radius;
        const Real way = body->velocity[axis] * span;
        if (!has_walls_on(setup, axis)) continue;
        if (gap_between(setup->box_min[axis], body->position[axis], setup) < reach + larger(-way, 0))
            add_partner(list, FIRST_WALL + (u32)axis);
        if (gap_between(body->position[axis], setup->box_max[axis], setup) < reach + larger(way, 0))
            add_partner(list, FIRST_WALL + 3 + (u32)axis);
    }
    for (u32 solid = 0; solid < setup->solids; ++solid) {
        const Body other = body_of_attractor(&buffers->attractors[solid]);
        if (other.radius > 0 && may_touch(body, &other, span, setup)) add_partner(list, FIRST_SOLID + solid);
    }
    if (list->count <= MAX_OWN_CONTACTS) return;
    ATOMIC_EXCHANGE(&soft->counters[SOFT_CROWDED], 1U);
    list->count = 0;
}

/// The pair's entry for the new list, with its history from the last. Two that are in each other with no
/// history start with no force.
SHARED_FUNCTION SoftContact continued_contact(u32 id, u32 partner, const Facing* facing,
                                              const StepBuffers* buffers, const SoftBuffers* soft) {
    SoftContact contact = {0, 0, (float)larger(facing->overlap, 0), {0, 0, 0}, {0, 0, 0}, 1};
    const u32 partner_id = partner < FIRST_WALL ? buffers->ids[partner] : partner;
    const ContactRange range = soft->ranges[id];
    for (u32 at = range.first; at < range.first + range.count; ++at) {
        if (soft->kept[at].partner == partner_id) contact = soft->kept[at];
    }
    contact.partner = partner;
    return contact;
}

SHARED_FUNCTION float bounded_float(Real value) {
    return (float)(value < 1e30F ? value : 1e30F);
}

/// Stores a body's contacts from `first` on, starts its Grain, and returns what it demands.
SHARED_FUNCTION Demands start_grain(u32 index, const Body* body, const PartnerList* list, u32 first,
                                    const StepBuffers* buffers, const SoftBuffers* soft) {
    const u32 id = buffers->ids[index];
    const Real span = soft->setup->span;
    // Member by member, since Mesa 22 crashes while it compiles an initialiser that is partly zero.
    for (int word = 0; word < SUM_WORDS; ++word) soft->links[index].sums.words[word] = 0;
    soft->links[index].own.first = first;
    soft->links[index].own.count = list->count;
    for (int axis = 0; axis < 3; ++axis) {
        soft->grains[index].spin[axis] = buffers->rotors[id].spin[axis];
        soft->grains[index].gained[axis] = 0;
    }
    soft->grains[index].deviation = 0;
    Demands demands = {{0, 0, 0, 0, 0, 0, 0}};
    if (!has_soft_contacts(body)) return demands;

    const SoftSetup* law = soft->setup;
    Real stiffness = 0;
    Real closing = 0;
    Real compression = 0;
    Real loss = 0;
    bool is_on_obstacle = false;
    for (u32 i = 0; i < list->count; ++i) {
        const Facing facing = facing_of(body, list->partners[i], buffers);
        const SoftContact contact = continued_contact(id, list->partners[i], &facing, buffers, soft);
        soft->contacts[first + i] = contact;
        closing = larger(closing, facing.closing);
        if (contact.age != 0 && contact.age <= LASTING_AGE) loss = larger(loss, 1 - contact.restitution);
        is_on_obstacle = is_on_obstacle || list->partners[i] >= FIRST_WALL;
        if (body->mass * facing.share <= NO_REDUCED_MASS) continue;
        // A contact that heals may have to press harder for a while, to shift the bodies around it.
        const bool is_healing =
            contact.slack > 0.1F * law->rest_overlap && contact.slack <= DEEP_SLACK * law->rest_overlap;
        const Real weight = contact.age <= LASTING_AGE ? law->rest_overlap / (1.25F * law->impact_overlap)
                                                       : (is_healing ? 0.4F : 1);
        compression = larger(compression, weight * (facing.overlap - contact.slack));
        stiffness = larger(stiffness, cohesive_pull(body, &facing, law) / law->rest_overlap);
    }
    Real gravity[3] = {0, 0, 0};
    Real pull[3] = {0, 0, 0};
    add_gravity_of(buffers, index, body, 1 / body->radius, gravity);
    if (is_sheared(buffers->setup)) add_hill_acceleration_of(body, 1 / body->radius, buffers->setup, gravity);
    for (u32 axis = 0; axis < 3 && buffers->setup->has_pulls != 0; ++axis)
        pull[axis] = buffers->pulls[(u64)3 * id + axis] / body->radius;
    // Before the load has built up, the springs must at least carry a few bodies' weight.
    const Real weight = sqrt(is_on_obstacle ? dot_3(gravity, gravity) : dot_3(pull, pull));
    if (list->count != 0) stiffness = larger(stiffness, 4 * weight / soft->setup->rest_overlap);
    demands.of[DEMAND_STIFFNESS] = bounded_float(stiffness * span * span);
    demands.of[DEMAND_CLOSING] = bounded_float(closing * span);
    if (follows_bridges(buffers->setup))
        demands.of[DEMAND_LOSS] =
            (float)larger(loss, 1 - restitution_at(closing * body->radius, buffers->setup));
    demands.of[DEMAND_LOAD] = bounded_float(compression * (law->frequency * span) * (law->frequency * span));
    demands.of[DEMAND_GRAVITY] = bounded_float(sqrt(dot_3(gravity, gravity)) * span * span);
    demands.of[DEMAND_PULL] = bounded_float(sqrt(dot_3(pull, pull)) * span * span);
    return demands;
}

END_SHARED_CODE

#endif
