// Small functions of vectors and bodies, for the host and the kernels.
#ifndef TRIPTYCH_ASTEROIDS_BODY_H
#define TRIPTYCH_ASTEROIDS_BODY_H

#include "compute/asteroids/model/records.h"

BEGIN_SHARED_CODE(asteroids)

#ifdef ASTEROIDS_IN_SINGLE_PRECISION
#define LEAST_MASS 1e-24F
#else
#define LEAST_MASS 1e-60
#endif

SHARED_FUNCTION Real dot_3(const Real* a, const Real* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

SHARED_FUNCTION Real larger(Real a, Real b) {
    return a > b ? a : b;
}

/// Whether the body has merged into another, or was removed. It keeps its id, and takes no part in a step.
SHARED_FUNCTION bool is_gone(const Body* body) {
    return body->mass == 0;
}

/// Whether the body is there, and its mass is more than the token of one that has none.
SHARED_FUNCTION bool has_mass(const Body* body) {
    return body->mass >= LEAST_MASS;
}

SHARED_FUNCTION void make_gone(Body* body) {
    body->mass = body->radius = body->velocity[0] = body->velocity[1] = body->velocity[2] = 0;
}

SHARED_FUNCTION void reverse_velocity(Body* body) {
    for (int axis = 0; axis < 3; ++axis) body->velocity[axis] = 0 - body->velocity[axis];
}

SHARED_FUNCTION Real speed_of(const Body* body) {
    return sqrt(dot_3(body->velocity, body->velocity));
}

/// The radius of a ball with the volume of two. It uses Newton's method, since libraries round cube roots
/// differently.
SHARED_FUNCTION Real joint_radius(Real first, Real second) {
    const Real large = larger(first, second);
    if (large == 0) return 0;
    const Real ratio = (first < second ? first : second) / large;
    const Real volume = 1 + ratio * ratio * ratio;
    Real root = 0.75F + 0.25F * volume;
    for (int iteration = 0; iteration < 4; ++iteration) root -= (root - volume / (root * root)) / 3;
    return large * root;
}

END_SHARED_CODE

#endif
