// The plain, dense Brownian circuit: every rule at every cell, one trial at a time. It shares nothing with
// the engines but the model and the random stream.
#pragma once

#include <functional>
#include <vector>

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit::reference {

/// Whether a rule's match at a point survives its random draw.
using Survives = std::function<bool(u32 rule, Point point)>;

/// Matches, draws and writes the rules in `order`. Returns the rule of each match that fired.
std::vector<u32> apply_rules(CellSpace& space, const std::vector<Rule>& rules, const std::vector<u32>& order,
                             const Survives& survives);

/// One whole step with the stream's random numbers. Returns what fired: events, and rules numbered after
/// them.
std::vector<u32> step(CellSpace& space, const Circuit& circuit, const Dynamics& dynamics, u64 seed, u64 trial,
                      u64 step);

}  // namespace triptych::circuit::reference
