// What a batch run writes of a study whose trials have all reached their last step.
#pragma once

#include "compute/circuit/batch/findings.hpp"
#include "compute/circuit/batch/trial_archive.hpp"

namespace triptych::circuit {

/// The results that are written only on request.
struct OptionalResults {
    bool final_states = false;
    std::vector<u64> final_spaces{};  ///< trial numbers
    bool jsonl_history = false;
    bool stream_history = false;

    [[nodiscard]] bool needs_states() const { return final_states || !final_spaces.empty(); }
};

/// One point of a finished study.
struct FinishedPoint {
    const Scene& scene;
    const Study& study;
    u32 point;
    Circuit circuit;
    Trials trials;
    Names names;
    History history;
    const Batch& batch;

    /// The name of one of this point's results within the run.
    [[nodiscard]] std::string name_of(std::string_view file) const;
};

/// The folder of a point's results within the run's folder; empty if there is no sweep.
std::filesystem::path folder_of_point(const Study& study, u32 point);

/// Patterns for all that `write_results` writes.
std::vector<std::string> result_files(const Study& study, const OptionalResults& wanted);
/// Throws Stopped if the context asks to stop.
void write_results(Batch& batch, const Scene& scene, const Study& study, const TrialArchive& archive,
                   const OptionalResults& wanted);

/// PyBCA's `jsonl_trials`: events.jsonl, and rule_events.jsonl if rules are recorded.
void write_jsonl_history(const FinishedPoint& point);
/// PyBCA's `pybca-stream-v1`: manifest.json and history/, and the same again in rank_0000/.
void write_stream_history(const FinishedPoint& point);

}  // namespace triptych::circuit
