// What `triptych run` writes of a study whose trials have all reached their last step.
#pragma once

#include "compute/circuit/batch/findings.hpp"
#include "compute/circuit/batch/history.hpp"
#include "compute/run/run_output.hpp"

namespace triptych::circuit {

/// One point of it.
struct FinishedPoint {
    const Scene& scene;
    const Study& study;
    u32 point;
    Circuit circuit;
    Trials trials;
    Names names;
    History history;
    RunOutput& output;

    [[nodiscard]] std::filesystem::path file(const std::filesystem::path& name) const;
};

/// Within the run's folder; empty if there is no sweep.
std::filesystem::path folder_of_point(const Study& study, u32 point);

/// Patterns for all that `write_results` writes.
std::vector<std::string> result_files(const Study& study, const RunOptions& wants);
/// Throws if the program is asked to stop.
void write_results(const Scene& scene, const Study& study, const Checkpoint& checkpoint, RunOutput& output);

/// PyBCA's `jsonl_trials`: events.jsonl, and rule_events.jsonl if rules are recorded.
void write_jsonl_history(const FinishedPoint& point);
/// PyBCA's `pybca-stream-v1`: manifest.json and history/, and the same again in rank_0000/.
void write_stream_history(const FinishedPoint& point);

}  // namespace triptych::circuit
