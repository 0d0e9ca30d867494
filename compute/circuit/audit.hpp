#pragma once

#include <string>
#include <vector>

#include "compute/circuit/model.hpp"

namespace triptych::circuit {

/// What is legal in a circuit but often a mistake, each as `file:line: warning: ...`.
std::vector<std::string> audit_tokens(const Circuit& circuit);

/// Empty, or why the circuit may stall when every match survives.
std::string stall_warning(const Circuit& circuit, double global_probability);

}  // namespace triptych::circuit
