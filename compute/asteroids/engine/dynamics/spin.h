// The rotation of bodies, which are uniform balls.
#ifndef TRIPTYCH_ASTEROIDS_SPIN_H
#define TRIPTYCH_ASTEROIDS_SPIN_H

#include "compute/asteroids/model/body.h"

BEGIN_SHARED_CODE(asteroids)

/// The values of `Setup::spin_kind`. Without spin the engine has no Rotors. Among hard spheres a spin changes
/// only in a merger, so nothing follows the orientation.
#define SPIN_NONE 0U
#define SPIN_STEADY 1U
#define SPIN_BY_CONTACTS 2U

SHARED_FUNCTION void cross_3(const Real* a, const Real* b, Real* product) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

SHARED_FUNCTION Real moment_of_inertia(const Body* body) {
    return 2 * body->mass * body->radius * body->radius / 5;
}

SHARED_FUNCTION Real rotational_energy(const Body* body, const Rotor* rotor) {
    return 0.5F * moment_of_inertia(body) * dot_3(rotor->spin, rotor->spin);
}

SHARED_FUNCTION Rotor rotor_at(GLOBAL const Rotor* rotors, u32 id, const Setup* setup) {
    const Rotor still = {{0, 0, 0}, 0, {0, 0, 0}, 0};
    return setup->spin_kind != SPIN_NONE ? rotors[id] : still;
}

SHARED_FUNCTION void reverse_spin(GLOBAL Rotor* rotor) {
    for (int axis = 0; axis < 3; ++axis) rotor->spin[axis] = 0 - rotor->spin[axis];
}

/// Turns a rotor's orientation by its spin for this long. It multiplies two quaternions, in their
/// stereographic projection.
SHARED_FUNCTION void turn_rotor(Rotor* rotor, Real time) {
    const Real angle = sqrt(dot_3(rotor->spin, rotor->spin)) * time;
    if (angle == 0) return;
    const Real quarter = 0.25F * (angle - 6.2831853F * rint(angle / 6.2831853F));
    const Real tangent = quarter * (15 - quarter * quarter) / (15 - 6 * quarter * quarter);
    const Real first[3] = {rotor->turn[0], rotor->turn[1], rotor->turn[2]};
    Real second[3];
    Real across[3];
    for (int axis = 0; axis < 3; ++axis) second[axis] = rotor->spin[axis] * time / angle * tangent;
    cross_3(second, first, across);
    const Real of_first = 1 - dot_3(first, first);
    const Real of_second = 1 - tangent * tangent;
    const Real scalar = of_first * of_second - 4 * dot_3(first, second);
    const Real length = (2 - of_first) * (2 - of_second);
    for (int axis = 0; axis < 3; ++axis) {
        const Real vector = 2 * (of_second * first[axis] + of_first * second[axis]) + 4 * across[axis];
        rotor->turn[axis] = (float)(vector / (scalar < 0 ? scalar - length : scalar + length));
    }
}

END_SHARED_CODE

#endif
