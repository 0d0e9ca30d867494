// The shearing box: a patch of a ring, seen from a circular orbit at x = 0. x is radial, y points along the
// orbit, and bodies follow Hill's equations. The image of the box at x + Lx slides along y.
#ifndef TRIPTYCH_ASTEROIDS_SHEAR_H
#define TRIPTYCH_ASTEROIDS_SHEAR_H

#include "compute/asteroids/engine/dynamics/coordinates.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION bool is_sheared(const Setup* setup) {
    return setup->omega != 0;
}

/// The velocity along y of a circular orbit at this x.
SHARED_FUNCTION Real shear_velocity(Real x, const Setup* setup) {
    return -1.5F * setup->omega * x;
}

/// The velocity along y of the image at x + Lx.
SHARED_FUNCTION Real image_velocity(const Setup* setup) {
    return shear_velocity(setup->box_size[0], setup);
}

/// How far along y the image at x + Lx is, `time` after the moment that the setup describes.
SHARED_FUNCTION Real shear_shift_at(Real time, const Setup* setup) {
    return setup->shear_shift + image_velocity(setup) * time;
}

/// A body's velocity along y, relative to the circular orbit at its x.
SHARED_FUNCTION Real velocity_over_shear(const Body* body, const Setup* setup) {
    return body->velocity[1] - shear_velocity(gap_between(0, body->position[0], setup), setup);
}

/// Adds the tide and the Coriolis acceleration at the position `r` and the velocity `v`. They are linear, so
/// they also hold for the separation of two bodies.
SHARED_FUNCTION void add_hill_acceleration(Real* sum, const Real* r, const Real* v, const Setup* setup) {
    sum[0] += 2 * setup->omega * (v[1] - shear_velocity(r[0], setup));
    sum[1] -= 2 * setup->omega * v[0];
    sum[2] -= setup->vertical_omega * setup->vertical_omega * r[2];
}

/// Adds a body's tidal and Coriolis acceleration, times `factor`.
SHARED_FUNCTION void add_hill_acceleration_of(const Body* body, Real factor, const Setup* setup, Real* sum) {
    Real place[3];
    Real acceleration[3] = {0, 0, 0};
    for (int axis = 0; axis < 3; ++axis) place[axis] = gap_between(0, body->position[axis], setup);
    add_hill_acceleration(acceleration, place, body->velocity, setup);
    for (int axis = 0; axis < 3; ++axis) sum[axis] += acceleration[axis] * factor;
}

/// A body's potential energy in the tide. With it, the total energy is Jacobi's integral.
SHARED_FUNCTION Real tidal_energy(const Body* body, const Setup* setup) {
    const Real x = setup->omega * gap_between(0, body->position[0], setup);
    const Real z = setup->vertical_omega * gap_between(0, body->position[2], setup);
    return body->mass * (0.5F * z * z - 1.5F * x * x);
}

/// By how much the chord of a vertical oscillation from rest at a body's z moves towards the midplane.
SHARED_FUNCTION Real fall_of_chord(const Body* body, const Setup* setup) {
    return setup->vertical_versine_time * setup->vertical_omega * setup->vertical_omega *
           gap_between(0, body->position[2], setup);
}

/// Replaces a body's velocity by that of the chord of its exact epicycle over the step.
SHARED_FUNCTION void enter_chord(Body* body, const Setup* setup) {
    const Real deficit = setup->sine_deficit;
    const Real turn = setup->versine_time * setup->omega;
    const Real radial = body->velocity[0];
    const Real along = velocity_over_shear(body, setup);
    body->velocity[0] += 2 * turn * along - deficit * radial;
    body->velocity[1] -= 2 * turn * radial + 4 * deficit * along;
    body->velocity[2] -= fall_of_chord(body, setup) + setup->vertical_sine_deficit * body->velocity[2];
}

/// At the end of a chord, replaces its velocity by that of the epicycle that has this chord.
SHARED_FUNCTION void leave_chord(Body* body, const Setup* setup) {
    const Real deficit = setup->sine_deficit;
    const Real turn = setup->versine_time * setup->omega;
    const Real excess = 4 * (turn * turn + deficit * deficit) - 5 * deficit;  // the determinant, less 1
    const Real radial = body->velocity[0];
    const Real along = velocity_over_shear(body, setup);
    body->velocity[0] += (2 * turn * along - (4 * deficit + excess) * radial) / (1 + excess);
    body->velocity[1] -= (2 * turn * radial + (deficit + excess) * along) / (1 + excess);
    body->velocity[2] = (body->velocity[2] - fall_of_chord(body, setup)) / (1 - setup->vertical_sine_deficit);
}

/// A spin keeps its direction in space, and so turns in the box during the setup's step.
SHARED_FUNCTION void turn_spin_in_box(GLOBAL Real* spin, const Setup* setup) {
    const Real angle = setup->omega * setup->dt;
    const Real sine = angle * (1 - setup->sine_deficit);
    const Real versine = angle * setup->omega * setup->versine_time;
    const Real radial = spin[0];
    spin[0] += sine * spin[1] - versine * radial;
    spin[1] -= sine * radial + versine * spin[1];
}

/// Brings a body that has left through a sliding face back in through the other, with the y and the velocity
/// of its image. Its position is that at `time`. y is not wrapped.
SHARED_FUNCTION void wrap_across_shear(Body* body, Real time, const Setup* setup) {
    const Coordinate inside = wrapped_into_box(body->position[0], setup, 0);
    if (inside == body->position[0] || is_gone(body)) return;
    const Real laps = rint(gap_between(inside, body->position[0], setup) / setup->box_size[0]);
    body->position[0] = inside;
    body->position[1] = shifted(body->position[1], -laps * shear_shift_at(time, setup), setup);
    body->velocity[1] -= laps * image_velocity(setup);
}

// The broad phase sees the box in sheared coordinates, which have y - slope * x in place of y. All images of
// a body are then a whole number of boxes apart, and a body on a circular orbit rests.

SHARED_FUNCTION Real grid_slope(Real time, const Setup* setup) {
    return shear_shift_at(time, setup) / setup->box_size[0];
}

/// The most by which sheared coordinates lengthen a distance, up to the horizon.
SHARED_FUNCTION Real grid_stretch(const Setup* setup) {
    const Real lean = 0.5F * larger(fabs(grid_slope(0, setup)), fabs(grid_slope(setup->horizon, setup)));
    return lean + sqrt(1 + lean * lean);
}

/// Sets `velocity` to that of a body's straight path in sheared coordinates, at `time`.
SHARED_FUNCTION void velocity_on_grid(const Body* body, Real time, const Setup* setup, Real* velocity) {
    velocity[0] = body->velocity[0];
    velocity[1] = velocity_over_shear(body, setup) - shear_velocity(body->velocity[0] * time, setup) -
                  grid_slope(time, setup) * body->velocity[0];
    velocity[2] = body->velocity[2];
}

/// In sheared coordinates a straight path is a parabola. This is how far it strays over `duration` from its
/// chord, or from its tangent in the middle.
SHARED_FUNCTION Real sag_on_grid(const Body* body, Real duration, const Setup* setup) {
    return 0.25F * fabs(shear_velocity(body->velocity[0] * duration, setup)) * duration;
}

END_SHARED_CODE

#endif
