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

SHARED_FUNCTION void list_in_level(PartnerList* list, u32 index, const Body* body, Level level, Real span,
                                   const StepBuffers* buffers) {
    const Setup* setup = buffers->setup;
    const BoundingSphere sphere = sphere_at(buffers, index);
    CellRange cells[3];
    for (int axis = 0; axis < 3; ++axis)
        cells[axis] =
            cells_around(sphere.centre[axis], (sphere.bound + level.reach) * setup->ticks_per_unit[axis],
                         level.cells[axis]);
    const u32 past = cells[0].first + cells[0].count;
    const u32 parts = past > level.cells[0] ? 2 : 1;
    for (u32 k = 0; k < cells[2].count; ++k) {
        for (u32 run = 0; run < parts * cells[1].count; ++run) {
            const bool is_wrapped = run >= cells[1].count;
            const u32 row = cell_in(cells[2], k, level.cells[2]) * level.cells[1] +
                            cell_in(cells[1], is_wrapped ? run - cells[1].count : run, level.cells[1]);
            GLOBAL const u32* starts = buffers->starts + (level.first_bucket + row * level.cells[0]);
            const u32 end = starts[is_wrapped ? past - level.cells[0] : (parts == 2 ? level.cells[0] : past)];
            for (u32 other = starts[is_wrapped ? 0 : cells[0].first]; other < end; ++other) {
                const BoundingSphere near = sphere_at(buffers, other);
                if (squared_distance(sphere.centre, near.centre, setup) >
                    (sphere.bound + near.bound) * (sphere.bound + near.bound))
                    continue;
                const Real radius = buffers->bodies[other].radius;
                if (radius < body->radius ||
                    (radius == body->radius && buffers->ids[other] <= buffers->ids[index]))
                    continue;
                const Body other_body = buffers->bodies[other];
                if (may_touch(body, &other_body, span, setup)) add_partner(list, other);
            }
        }
    }
}

SHARED_FUNCTION void list_partners(PartnerList* list, u32 index, const Body* body, Real span,
                                   const StepBuffers* buffers) {
    const Setup* setup = buffers->setup;
    for (u32 number = 0; number < setup->levels; ++number) {
        const Level level = buffers->levels[number];
        const u32 first = buffers->starts[level.first_bucket];
        const bool is_empty =
            first == buffers->starts[level.first_bucket + level.cells[0] * level.cells[1] * level.cells[2]];
        if (first == buffers->starts[setup->buckets]) break;
        if (!is_empty && body->radius * setup->inverse_unit <= level.reach)
            list_in_level(list, index, body, level, span, buffers);
    }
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
}

/// The pair's entry for the new list, with its history from the last. Two that are in each other with no
/// history start with no force.
SHARED_FUNCTION SoftContact continued_contact(u32 id, u32 partner, const Facing* facing,
                                              const StepBuffers* buffers, const SoftBuffers* soft) {
    SoftContact contact = {0, 0, (float)larger(facing->overlap, 0), {0, 0, 0}, {0, 0, 0}};
    const u32 partner_id = partner < FIRST_WALL ? buffers->ids[partner] : partner;
    const ContactRange range = soft->ranges[id];
    for (u32 at = range.first; at < range.first + range.count; ++at) {
        if (soft->earlier[at].partner == partner_id &&
            (soft->earlier[at].age != 0 || soft->earlier[at].slack != 0))
            contact = soft->earlier[at];
    }
    contact.partner = partner;
    return contact;
}

/// The square of the frequency that keeps a contact's compression within the wanted one.
SHARED_FUNCTION Real wanted_stiffness(const Body* body, const SoftContact* contact, const Facing* facing,
                                      const SoftSetup* soft) {
    const Real impact = larger(facing->closing, 0) / soft->impact_overlap;
    if (body->mass * facing->share <= 0.25F * LEAST_MASS) return impact * impact;
    const Real allowed = contact->age > LASTING_AGE ? soft->rest_overlap : 1.25F * soft->impact_overlap;
    const Real load = soft->frequency * soft->frequency * (facing->overlap - contact->slack) / allowed;
    return larger(larger(impact * impact, load), cohesive_pull(body, facing, soft) / soft->rest_overlap);
}

SHARED_FUNCTION float bounded_float(Real value) {
    return (float)(value < 1e30F ? value : 1e30F);
}

/// Lists a body's contacts, starts its Grain, and returns what it demands. If there is no room for the
/// contacts, they are only counted.
SHARED_FUNCTION Demands list_contacts_of(u32 index, const StepBuffers* buffers, const SoftBuffers* soft) {
    const Body body = buffers->bodies[index];
    const u32 id = buffers->ids[index];
    const Real span = soft->setup->span;
    PartnerList list;
    list.count = 0;
    if (has_soft_contacts(&body)) list_partners(&list, index, &body, span, buffers);
    if (list.count > MAX_OWN_CONTACTS) {
        ATOMIC_EXCHANGE(&soft->counters[SOFT_CROWDED], 1U);
        list.count = 0;
    }
    // Member by member, since Mesa 22 crashes while it compiles an initialiser that is partly zero.
    const u32 first = list.count != 0 ? ATOMIC_ADD(&soft->counters[SOFT_LISTED], list.count) : 0;
    for (int word = 0; word < SUM_WORDS; ++word) soft->links[index].sums.words[word] = 0;
    soft->links[index].own.first = first;
    soft->links[index].own.count = list.count;
    for (int axis = 0; axis < 3; ++axis) {
        soft->grains[index].spin[axis] = buffers->rotors[id].spin[axis];
        soft->grains[index].gained[axis] = 0;
    }
    soft->grains[index].deviation = 0;
    Demands demands = {{0, 0, 0, 0}};
    if (!has_soft_contacts(&body) || first + list.count > soft->setup->capacity) return demands;

    Real stiffness = 0;
    bool is_on_obstacle = false;
    for (u32 i = 0; i < list.count; ++i) {
        const Facing facing = facing_of(&body, list.partners[i], buffers);
        const SoftContact contact = continued_contact(id, list.partners[i], &facing, buffers, soft);
        soft->contacts[first + i] = contact;
        stiffness = larger(stiffness, wanted_stiffness(&body, &contact, &facing, soft->setup));
        is_on_obstacle = is_on_obstacle || list.partners[i] >= FIRST_WALL;
    }
    Real gravity[3] = {0, 0, 0};
    Real pull[3] = {0, 0, 0};
    add_gravity_of(buffers, index, &body, 1 / body.radius, gravity);
    for (u32 axis = 0; axis < 3 && buffers->setup->has_pulls != 0; ++axis)
        pull[axis] = buffers->pulls[(u64)3 * id + axis] / body.radius;
    // Before the load has built up, the springs must at least carry a few bodies' weight.
    const Real weight = sqrt(is_on_obstacle ? dot_3(gravity, gravity) : dot_3(pull, pull));
    if (list.count != 0) stiffness = larger(stiffness, 4 * weight / soft->setup->rest_overlap);
    demands.of[DEMAND_STIFFNESS] = bounded_float(stiffness * span * span);
    demands.of[DEMAND_GRAVITY] = bounded_float(sqrt(dot_3(gravity, gravity)) * span * span);
    demands.of[DEMAND_PULL] = bounded_float(sqrt(dot_3(pull, pull)) * span * span);
    return demands;
}

END_SHARED_CODE

#endif
