// Plain references for the engines, with no grid: every body is tested against every other.
#pragma once

#include <vector>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids::reference {

/// One step in rounds, with the engines' own contact arithmetic, so that they must give these bits. It checks
/// their searches; the tests of closed forms and conservation laws check that arithmetic.
void step_in_rounds(std::vector<Body>& bodies, const Physics& physics, Totals& totals,
                    double shear_shift = 0);

/// Exact hard-sphere dynamics, one collision at a time and with arithmetic of its own. It knows no
/// attractors. Returns the number of pair collisions.
u64 follow_events(std::vector<Body>& bodies, const Physics& physics, double duration);

/// Each pair of overlapping bodies once, in order.
std::vector<Pair> overlapping_pairs(const std::vector<Body>& bodies, const Physics& physics);

}  // namespace triptych::asteroids::reference
