// What an exported picture stores of a circuit scene, so that it opens without the scene's files.
#pragma once

#include "compute/circuit/sim/study.hpp"

namespace triptych::circuit {

/// Lets pictures of the scene hold `circuit`, as it was loaded, in place of the files that it was read from.
/// If it shows one trial of a run's checkpoint, they name that trial and its point, but not the run.
void carry_in_pictures(const Scene& scene, const Study& study, std::shared_ptr<const Circuit> circuit,
                       std::optional<u64> saved_trial, u32 point);

}  // namespace triptych::circuit
