// Lanes for one item at a time. Some arithmetic is written for Lanes, so that the processor can also compile
// it for vectors (cpu/lanes-inl.hpp), with the same bits.
#ifndef TRIPTYCH_ASTEROIDS_LANES_H
#define TRIPTYCH_ASTEROIDS_LANES_H

#include "compute/asteroids/engine/tolerances.h"
#include "compute/asteroids/model/body.h"

BEGIN_SHARED_CODE(asteroids)

typedef Real Lanes;
typedef bool LaneMask;

SHARED_FUNCTION Real choose(bool takes_first, Real first, Real second) {
    return takes_first ? first : second;
}

SHARED_FUNCTION Real greater_of(Real a, Real b) {
    return larger(a, b);
}

SHARED_FUNCTION bool all_lanes(bool mask) {
    return mask;
}

SHARED_FUNCTION Real lanes_dot(const Real* a, const Real* b) {
    return dot_3(a, b);
}

END_SHARED_CODE

#endif
