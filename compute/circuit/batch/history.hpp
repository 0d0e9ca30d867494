// The history of a study's firings: writing it into a checkpoint, and reading it back by trial or by step.
//
// A history file holds blocks, each the firings of a few steps, by trial, then step, then event: its number
// of firings, its first step, its end step, and the firings. A block of none ends them, and the rules' totals
// follow.
#pragma once

#include <functional>

#include "compute/circuit/batch/study_runner.hpp"

namespace triptych::circuit {

/// Brings the firings of a slice into the order of a block, and counts their trials from the run's first.
void sort_into_block(std::vector<Firing>& firings, const Extent& slice);

class HistoryWriter {
public:
    /// `path` is provisional: the extent is known only at the end.
    explicit HistoryWriter(const std::filesystem::path& path) : file_(path, "history") {}

    void add(std::span<const Firing> block, const Extent& slice);
    void commit(const std::vector<u64>& rule_totals, const std::filesystem::path& path);

private:
    SealedWriter file_;
};

/// All that fired at one point of a study. What is in files is read in bounded memory.
class History {
public:
    /// `on_progress` is told each further fraction of a pass that is done.
    History(u32 trials, std::size_t rules, std::function<void(double)> on_progress)
        : trials_(trials), on_progress_(std::move(on_progress)), rule_totals_(rules) {}

    /// Files, and likewise blocks, must be added by rising first step.
    void add_file(const std::filesystem::path& path, const Extent& extent);
    /// Adds a block that is in memory, and must outlive the history.
    void add_block(std::span<const Firing> firings, const Extent& slice);
    void add_rule_totals(std::span<const u64> totals);

    [[nodiscard]] const std::vector<u64>& rule_totals() const { return rule_totals_; }

    /// Calls `visit(trial, firings)` for every trial in order, with its firings by step and then event.
    void for_each_trial(const std::function<void(u32, std::span<const Firing>)>& visit) const;
    /// Cuts the steps below `steps` into spans, and calls `visit(first, end, firings)` for each in order,
    /// with its firings by step, trial and event.
    void for_each_span(u64 steps, const std::function<void(u64, u64, std::span<const Firing>)>& visit) const;

private:
    struct Block {
        Extent extent;
        u64 count = 0;  ///< how many firings are still to be read
        /// The next firing is at `position` in one of `files_`, or else at `held`.
        std::size_t file = 0;
        u64 position = 0;
        const Firing* held = nullptr;
    };

    /// Reads on while `take` accepts the firings, and leaves the block at the first that it did not.
    void read(Block& block, const std::function<bool(const Firing&)>& take) const;

    u32 trials_;
    std::function<void(double)> on_progress_;
    std::vector<std::filesystem::path> files_;
    std::vector<Block> blocks_;  // those of one trial are by rising step
    std::vector<u64> rule_totals_;
};

}  // namespace triptych::circuit
