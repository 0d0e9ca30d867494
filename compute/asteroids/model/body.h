// Small functions of vectors and bodies, for the host and the kernels.
#ifndef TRIPTYCH_ASTEROIDS_BODY_H
#define TRIPTYCH_ASTEROIDS_BODY_H

#include "compute/asteroids/model/records.h"

BEGIN_SHARED_CODE(asteroids)

SHARED_FUNCTION Real dot_3(const Real* a, const Real* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

SHARED_FUNCTION Real larger(Real a, Real b) {
    return a > b ? a : b;
}

/// Whether the body has merged into another. It keeps its id, and takes no part in a step.
SHARED_FUNCTION bool is_gone(const Body* body) {
    return body->mass == 0;
}

SHARED_FUNCTION Real speed_of(const Body* body) {
    return sqrt(dot_3(body->velocity, body->velocity));
}

END_SHARED_CODE

#endif
