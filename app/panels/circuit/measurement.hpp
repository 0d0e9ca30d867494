// Runs a study in the background, for the Measure tab.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "compute/circuit/batch/findings.hpp"

namespace triptych::circuit {

/// Runs `measure_first_passages` on a thread of its own.
class Measurement {
public:
    struct Result {
        StudyPassages passages;
        u32 trials = 0;
    };

    /// Throws InputError for a fault in the scene, which must have no edits or journal.
    Measurement(const Scene& scene, std::string device, unsigned threads = 0);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Study& study() const { return study_; }
    [[nodiscard]] bool is_running() const { return is_running_; }
    [[nodiscard]] double progress() const { return progress_; }
    /// The result so far. Null until the first round of trials is done.
    [[nodiscard]] std::shared_ptr<const Result> result() const;
    /// The error that ended the study. Empty if there was none.
    [[nodiscard]] std::string failure() const;
    void cancel() { thread_.request_stop(); }

    /// The statistics of a result, which must outlive them.
    [[nodiscard]] Findings findings(const Result& result) const;
    /// Writes the tables, the plots, and the scene that gives them, into a new folder. Needs a result.
    void export_to(const std::filesystem::path& folder) const;
    /// Writes the scene into `folder`, and returns the shell command that runs it.
    [[nodiscard]] std::string command_line(const std::filesystem::path& folder) const;

private:
    void measure(const std::string& device_id, unsigned threads, const std::stop_token& stop);

    Scene scene_;
    Study study_;
    Trials all_;
    u64 steps_;
    std::atomic<bool> is_running_ = true;
    std::atomic<double> progress_ = 0;
    mutable std::mutex mutex_;
    std::shared_ptr<const Result> result_;
    std::string failure_;
    std::jthread thread_;  // last, so that it is joined first
};

}  // namespace triptych::circuit
