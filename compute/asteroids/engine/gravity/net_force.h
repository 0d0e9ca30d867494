// Keeps momentum under a tree, whose errors do not cancel in pairs. Each source's acceleration is changed in
// proportion to its own size, so that the relative change is equally small for all.
#ifndef TRIPTYCH_ASTEROIDS_NET_FORCE_H
#define TRIPTYCH_ASTEROIDS_NET_FORCE_H

#include "compute/asteroids/model/body.h"

BEGIN_SHARED_CODE(asteroids)

/// Sums over the forces on the sources.
typedef struct {
    Real vector[3];
    Real sizes;
} NetForce;

/// The part of the usual error that is allowed for a body of this many times the mean mass. A giant's error
/// would be much of the net force, and so be passed on to all.
SHARED_FUNCTION Real share_of_error(Real masses) {
    return masses > 1 ? larger(1 / sqrt(masses), 0.02F) : 1;
}

/// It has no squares, which could leave the range of floats.
SHARED_FUNCTION Real size_of_acceleration(const Acceleration* acceleration) {
    return fabs(acceleration->vector[0]) + fabs(acceleration->vector[1]) + fabs(acceleration->vector[2]);
}

SHARED_FUNCTION void add_force(NetForce* net, Real mass, const Acceleration* acceleration) {
    for (int axis = 0; axis < 3; ++axis) net->vector[axis] += mass * acceleration->vector[axis];
    net->sizes += mass * size_of_acceleration(acceleration);
}

SHARED_FUNCTION void add_net_force(NetForce* net, const NetForce* more) {
    for (int axis = 0; axis < 3; ++axis) net->vector[axis] += more->vector[axis];
    net->sizes += more->sizes;
}

SHARED_FUNCTION void cancel_net_force(Acceleration* acceleration, const NetForce* net) {
    const Real share = net->sizes > 0 ? size_of_acceleration(acceleration) / net->sizes : 0;
    for (int axis = 0; axis < 3; ++axis) acceleration->vector[axis] -= share * net->vector[axis];
}

END_SHARED_CODE

#endif
