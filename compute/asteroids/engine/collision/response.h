// The collision response of hard spheres: what a contact does to the two bodies, or to a body at a wall.
// Impulses act along the line of centres, and nothing is moved apart, so momentum and angular momentum hold
// to rounding.
#ifndef TRIPTYCH_ASTEROIDS_RESPONSE_H
#define TRIPTYCH_ASTEROIDS_RESPONSE_H

#include "compute/asteroids/engine/collision/restitution.h"
#include "compute/asteroids/engine/collision/time_of_impact.h"
#include "compute/asteroids/engine/dynamics/gravity.h"
#include "compute/asteroids/engine/dynamics/spin.h"

BEGIN_SHARED_CODE(asteroids)

/// Changes a body's path: from `time` on, it is `shift` further and `change` faster along the axis.
SHARED_FUNCTION void deflect(Body* body, int axis, Real change, Real shift, Real time, const Setup* setup) {
    body->velocity[axis] += change;
    body->position[axis] = shifted(body->position[axis], shift - change * time, setup);
}

/// The change of the closing speed in an elastic bounce at `time`, where gravity adds `pressing` to that
/// speed in a unit of time. The straight path has the speed of the step's middle, and it is the speed at the
/// contact that must be reflected. Bodies so slow that they would not part are reflected as they are.
SHARED_FUNCTION Real elastic_change(Real closing, Real pressing, Real time, const Setup* setup) {
    return closing > fabs(pressing) * setup->dt ? 2 * closing + pressing * (2 * time - setup->dt)
                                                : 2 * closing;
}

/// Reflects a body with this gravity at `time`. `wall` is FIRST_WALL + the axis.
SHARED_FUNCTION void bounce_off_wall(Body* body, u32 wall, Real time, const Real* gravity,
                                     const Setup* setup) {
    for (int axis = 0; axis < 3; ++axis) {
        if (FIRST_WALL + (u32)axis != wall) continue;
        const Real towards = body->velocity[axis] > 0 ? 1 : -1;
        deflect(
            body, axis,
            -towards * elastic_change(towards * body->velocity[axis], towards * gravity[axis], time, setup),
            0, time, setup);
    }
}

/// The gravity on the second body of a bounce as the first sees it, at the step's start.
typedef struct {
    Real acceleration[3];
    Real gm;  ///< that of their pull on each other, which the acceleration includes
} PairGravity;

/// The energy that the leapfrog keeps for a pair by itself, for each unit of reduced mass. It is a series in
/// the step, which is best far from the contact. So the pair, which is `r` apart there, first moves at `v`
/// for `duration` to one end of the step, and then takes some more steps of twice `half_step` while it parts.
/// `rest` is the gravity that is not its own.
SHARED_FUNCTION Real shadow_energy(const Real* r, const Real* v, Real duration, Real half_step, Real gm,
                                   const Real* rest, const Setup* setup) {
    Real way[3] = {v[0] * duration, v[1] * duration, v[2] * duration};
    Real velocity[3] = {v[0], v[1], v[2]};
    NO_UNROLLING_IN_KERNELS
    for (int step = 0;; ++step) {
        Real acceleration[3];
        const Real x[3] = {r[0] + way[0], r[1] + way[1], r[2] + way[2]};
        const Real squared = dot_3(x, x) + setup->softening_squared;
        const Real tide = gm / (squared * sqrt(squared));
        for (int axis = 0; axis < 3; ++axis) {
            acceleration[axis] = rest[axis] - tide * x[axis];
            velocity[axis] += half_step * acceleration[axis];
        }
        const Real outwards = dot_3(velocity, x);
        if (step == SHADOW_STEPS || outwards * half_step <= 0) {
            const Real curvature = tide * (dot_3(velocity, velocity) - 3 * outwards * outwards / squared);
            return 0.5F * dot_3(velocity, velocity) - tide * squared - dot_3(rest, way) +
                   half_step * half_step * (curvature - 0.5F * dot_3(acceleration, acceleration)) / 3;
        }
        for (int axis = 0; axis < 3; ++axis) {
            velocity[axis] += half_step * acceleration[axis];
            way[axis] += 2 * half_step * velocity[axis];
        }
    }
}

/// Sets `rest` to the part of a pair's gravity at its contact that is not its own pull. Between two free
/// bodies that is a tide, which is linear in their separation. The value at the step's start would not do:
/// with it, each bounce gains a little energy.
SHARED_FUNCTION void find_other_gravity(Real* rest, const Real* r, const Real* v, Real time, bool is_tide,
                                        const PairGravity* gravity, const Setup* setup) {
    const Real start[3] = {r[0] - v[0] * time, r[1] - v[1] * time, r[2] - v[2] * time};
    const Real squared = dot_3(start, start) + setup->softening_squared;
    const Real own = gravity->gm != 0 && squared > 0 ? gravity->gm / (squared * sqrt(squared)) : 0;
    for (int axis = 0; axis < 3; ++axis) rest[axis] = gravity->acceleration[axis] + own * start[axis];
    if (!is_tide) return;
    const bool is_near = 4 * dot_3(v, v) * time * time < dot_3(r, r);
    const Real along =
        is_near ? dot_3(rest, v) * time / dot_3(r, r) : dot_3(rest, start) / larger(squared, dot_3(r, r));
    for (int axis = 0; axis < 3; ++axis) rest[axis] = (is_near ? rest[axis] : 0) + along * r[axis];
}

/// Refines the `change` of an elastic bounce for the pair's pull on each other, which varies along their
/// path. It keeps the energy that the leapfrog keeps, so that bounces leave no error behind.
SHARED_FUNCTION Real change_under_own_pull(Real change, const Real* r, const Real* v, Real time, Real gm,
                                           const Real* rest, const Setup* setup) {
    const Real distance = sqrt(dot_3(r, r));
    Real before = 0;
    Real refined = change;
    NO_UNROLLING_IN_KERNELS
    for (int iteration = 0; iteration < 5; ++iteration) {
        Real velocity[3];
        for (int axis = 0; axis < 3; ++axis)
            velocity[axis] = iteration == 0 ? v[axis] : v[axis] + refined * r[axis] / distance;
        const Real side = iteration == 0 ? -0.5F : 0.5F;
        const Real energy =
            shadow_energy(r, velocity, (side + 0.5F) * setup->dt - time, side * setup->dt, gm, rest, setup);
        before = iteration == 0 ? energy : before;
        refined -= 2 * (energy - before) / refined;
    }
    return fabs(refined - change) < 0.1F * change ? refined : change;
}

/// What the tide and the Coriolis force add to the closing speed of two bodies in a unit of time, times their
/// distance. A fixed body feels neither.
SHARED_FUNCTION Real pressing_by_shear(const Body* b, bool is_b_fixed, const Real* r, const Real* v,
                                       const Setup* setup) {
    Real place[3];
    for (int axis = 0; axis < 3; ++axis)
        place[axis] = r[axis] - (is_b_fixed ? gap_between(0, b->position[axis], setup) : 0);
    Real acceleration[3] = {0, 0, 0};
    add_hill_acceleration(acceleration, place, v, setup);
    return -dot_3(r, acceleration);
}

typedef struct {
    Real push;        ///< the change of the two bodies' relative velocity, over their separation
    bool is_pressed;  ///< gravity will press them together again within a step or two
} Rebound;

/// Applies the impulse of a bounce at `time`. With `is_b_fixed`, `a` takes all of it.
SHARED_FUNCTION Rebound bounce(Body* a, Body* b, bool is_b_fixed, Real time, bool is_elastic,
                               const PairGravity* gravity, const Setup* setup) {
    Rebound rebound = {0, false};
    Real r[3];
    Real v[3];
    separation(a, b, time, setup, r, v);
    const Real squared = dot_3(r, r);
    if (squared == 0) return rebound;
    // Speeds and accelerations along the line of centres are times its length.
    const Real closing = larger(-dot_3(r, v), 0);
    Real rest[3] = {0, 0, 0};
    Real pressing = 0;
    if (has_fixed_gravity(setup) || setup->has_pulls != 0) {
        find_other_gravity(rest, r, v, time, !is_b_fixed, gravity, setup);
        const Real softened = squared + setup->softening_squared;
        pressing = gravity->gm * squared / (softened * sqrt(softened)) - dot_3(r, rest);
    }
    if (is_sheared(setup)) pressing += pressing_by_shear(b, is_b_fixed, r, v, setup);
    Real change = elastic_change(closing, pressing, time, setup);
    const bool is_resolved = 4 * dot_3(v, v) * setup->dt * setup->dt < squared;
    if (gravity->gm > 0 && is_resolved && !is_sheared(setup) && closing > 2 * fabs(pressing) * setup->dt)
        change = sqrt(squared) *
                 change_under_own_pull(change / sqrt(squared), r, v, time, gravity->gm, rest, setup);
    Real restitution = is_elastic ? 1 : setup->restitution;
    if (!is_elastic && follows_bridges(setup))
        restitution = restitution_at(0.5F * change / sqrt(squared), setup);
    const Real push = -larger((1 + restitution) * (0.5F * change), closing) / squared;
    const Real push_a = push * (is_b_fixed ? 1 : b->mass / (a->mass + b->mass));
    const Real push_b = -push * (is_b_fixed ? 0 : a->mass / (a->mass + b->mass));
    if (is_sheared(setup)) {
        // A chord has the velocity of the step's middle, and by then the Coriolis force has turned the
        // impulse.
        const Real turn = setup->omega * (setup->dt - 2 * time);
        const Real radial = r[0];
        r[0] += turn * r[1];
        r[1] -= turn * radial;
    }
    for (int axis = 0; axis < 3; ++axis) {
        deflect(a, axis, push_a * r[axis], 0, time, setup);
        deflect(b, axis, push_b * r[axis], 0, time, setup);
    }
    rebound.push = -push;
    rebound.is_pressed = restitution * closing < pressing * setup->dt;
    return rebound;
}

/// Gives `survivor` the mass, momentum, volume and centre of mass of both, and as its spin their angular
/// momentum about that centre. `absorbed` stays where it was.
SHARED_FUNCTION void merge(Body* survivor, Body* absorbed, Real* spin, const Real* absorbed_spin, Real time,
                           const Setup* setup) {
    Real r[3];
    Real v[3];
    Real moment[3];
    separation(survivor, absorbed, time, setup, r, v);
    // Angular momentum holds in space, and not in the turning frame of a shearing box.
    const Real in_space[3] = {v[0] - setup->omega * r[1], v[1] + setup->omega * r[0], v[2]};
    cross_3(r, in_space, moment);
    const Real fraction = absorbed->mass / (survivor->mass + absorbed->mass);
    const Real radius = joint_radius(survivor->radius, absorbed->radius);
    for (int axis = 0; axis < 3; ++axis) {
        deflect(survivor, axis, fraction * v[axis], fraction * r[axis], time, setup);
        deflect(absorbed, axis, -absorbed->velocity[axis], 0, time, setup);
        const Real frame = axis == 2 ? setup->omega : 0;
        const Real own =
            survivor->radius * survivor->radius * (spin[axis] + frame) + 2.5F * fraction * moment[axis];
        const Real other = fraction * absorbed->radius * absorbed->radius * (absorbed_spin[axis] + frame);
        spin[axis] = radius > 0 ? ((1 - fraction) * own + other) / (radius * radius) - frame : 0;
    }
    survivor->mass += absorbed->mass;
    survivor->radius = radius;
    absorbed->mass = absorbed->radius = 0;
}

END_SHARED_CODE

#endif
