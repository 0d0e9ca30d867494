// Measures a study's first passages in bounded memory, with results that improve as it goes.
#pragma once

#include "compute/circuit/batch/findings.hpp"
#include "compute/common/run_context.hpp"
#include "compute/device/device.hpp"

namespace triptych::circuit {

/// All points take their trials in the same rounds. After each round, `on_round` gets the passages and the
/// number of trials so far, which are those of a batch run with that many trials. Returns early if the
/// context asks to stop.
void measure_first_passages(const Scene& scene, const Study& study, Device& device, RunContext& context,
                            const std::function<void(const StudyPassages& passages, u32 trials)>& on_round);

}  // namespace triptych::circuit
