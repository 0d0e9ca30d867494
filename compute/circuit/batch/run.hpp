// The batch run of a circuit. `World` describes its parts.
#pragma once

#include "compute/run/batch.hpp"

namespace triptych::circuit {

void run(Batch& batch, Device& device);
std::vector<RunOption> run_options();
std::vector<std::string> run_files();

}  // namespace triptych::circuit
