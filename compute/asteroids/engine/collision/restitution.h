// The coefficient of restitution, which may fall with the speed of an impact.
#ifndef TRIPTYCH_ASTEROIDS_RESTITUTION_H
#define TRIPTYCH_ASTEROIDS_RESTITUTION_H

#include "compute/asteroids/model/body.h"

BEGIN_SHARED_CODE(asteroids)

/// `base` to the minus `exponent`, for a base from 1 to 1e12 and an exponent up to 2. Libraries round powers
/// differently, so it sums two series for the base's 64th root.
SHARED_FUNCTION Real inverse_power(Real base, Real exponent) {
    const Real root = sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(base))))));
    const Real ratio = (root - 1) / (root + 1);
    Real artanh = 0;
    for (int odd = 13; odd > 0; odd -= 2) artanh = artanh * (ratio * ratio) + 1 / (Real)odd;
    const Real logarithm = -2 * exponent * ratio * artanh;
    Real power = 1;
    for (int term = 12; term > 0; --term) power = 1 + power * (logarithm * (1 / (Real)term));
    for (int squaring = 0; squaring < 6; ++squaring) power *= power;
    return power;
}

/// Bridges' law, for a closing speed that is `ratio` times the critical one. It gives at most `most`.
SHARED_FUNCTION Real bridges_restitution(Real ratio, Real exponent, Real most) {
    const Real falling = ratio > 1 ? inverse_power(ratio < 1e12F ? ratio : 1e12F, exponent) : 1;
    return falling < most ? falling : most;
}

SHARED_FUNCTION bool follows_bridges(const Setup* setup) {
    return setup->bridges_exponent != 0;
}

/// The restitution of two bodies that close at this speed.
SHARED_FUNCTION Real restitution_at(Real closing, const Setup* setup) {
    return follows_bridges(setup) ? bridges_restitution(closing / setup->bridges_speed,
                                                        setup->bridges_exponent, setup->restitution)
                                  : setup->restitution;
}

END_SHARED_CODE

#endif
