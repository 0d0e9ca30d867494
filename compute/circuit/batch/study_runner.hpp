// The one loop that steps a study's trials, for batch runs and for the studio's Measure tab alike.
#pragma once

#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/sim/checkpoint.hpp"
#include "compute/common/pacer.hpp"
#include "compute/run/resume.hpp"

namespace triptych::circuit {

/// The most firings that are held in memory at once, unless one trial or one step has more.
constexpr std::size_t firings_at_once = std::size_t{1} << 21;

/// Receives what the trials do. The runner steps one group of trials at a time: it calls `start`, then `add`
/// for each slice of steps, and `save` at each checkpoint, at the last step, and when it is stopped.
class TrialObserver {
public:
    TrialObserver() = default;
    TrialObserver(const TrialObserver&) = delete;
    TrialObserver& operator=(const TrialObserver&) = delete;
    virtual ~TrialObserver() = default;

    /// `engine` is new. If the group's `end_step` is not 0, this must restore its trials to that step.
    virtual void start(Engine& engine, const CompiledCircuit& compiled, const Extent& group) = 0;
    /// The firings are in no order, count their trials from the group's first, and may be changed.
    virtual void add(std::vector<Firing>& firings, const Extent& slice) = 0;
    /// `unsaved` covers the steps since the last call of this or of `start`.
    virtual void save(Engine& engine, const CompiledCircuit& compiled, const Extent& unsaved) = 0;
};

struct RunnerSettings {
    /// The trial-steps of all calls of `run` together, against which progress is reported.
    double work = 1;
    /// How long a slice of steps should take, which is also how soon a stop is noticed.
    double slice_seconds = 0.2;
    /// Of the ranks that share a run, only the first reports its progress.
    bool reports_progress = true;
    /// Whether the firings of the scene's `record_rules` are logged too.
    bool records_rules = true;
    CheckpointSchedule schedule{};
};

/// Steps the trials of a study and reports them to an observer. All that it is given must outlive it.
class StudyRunner {
public:
    StudyRunner(const Scene& scene, const Study& study, Device& device, TrialObserver& observer,
                RunContext& context, const RunnerSettings& settings);

    /// Takes the trials of `part` from its `end_step` to the scene's last step, in groups that fit the
    /// device. Returns early, after a save, if the context asks to stop.
    void run(const Extent& part);

private:
    void compile(u32 point);
    void run_group(Extent unsaved);
    /// Goes some of the way to `goal`, in little time and with few firings. Returns the step reached.
    u64 advance(Engine& engine, const Extent& unsaved, u64 goal, Pacer& pacer);
    void expect_compiling();

    const Scene& scene_;
    const Study& study_;
    Device& device_;
    TrialObserver& observer_;
    RunContext& context_;
    RunnerSettings settings_;
    Trials all_;
    u64 last_step_;

    std::optional<CompiledCircuit> compiled_;
    u32 compiled_point_ = 0;
    std::vector<Firing> firings_;
    u64 affordable_steps_ = 1;               // steps whose firings are expected to fit in memory
    double done_ = 0;                        // in trial-steps
    std::optional<BlockingWork> compiling_;  // until a group's first slice is done
};

}  // namespace triptych::circuit
