// Circuits for the tests.
#pragma once

#include <string>

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit::samples {

CellSpace space_from(const std::string& picture);
Rule rule_from(const std::string& prev, const std::string& next);
RuleSet base_rules();

/// A mesh of wires with gaps, crowded with tokens, under the base rules.
Circuit random_wiring(u64 seed, u32 side, bool has_bins);

/// Any states, any rules, conversions and events: what real circuits never do, but may.
Circuit random_anything(u64 seed);

}  // namespace triptych::circuit::samples
