// Warnings about what is legal in a circuit but often a mistake. Each warning reads `file:line: warning:
// ...`.
#pragma once

#include <string>
#include <vector>

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// Warns of rules that create or destroy tokens, rules that repeat another's pictures, states that no rule
/// mentions, and events that can never fire. The last needs a CompiledCircuit, which takes time for a large
/// circuit.
std::vector<std::string> audit(const Circuit& circuit);

/// Explains, for a message, why an event's cell never takes the state that it watches.
std::string why_unreached(const Event& event, const CellSpace& space);

/// Explains why the circuit may stall when every match survives. Empty if there is no such risk.
std::string stall_warning(const Circuit& circuit, double global_probability);

}  // namespace triptych::circuit
