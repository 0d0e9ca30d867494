// A history file holds blocks, each the firings of a few steps, by trial, then step, then event: its number
// of firings, its first step, its end step, and the firings. A block of none ends them, and the rules' totals
// follow.
#pragma once

#include <functional>

#include "compute/circuit/sim/checkpoint.hpp"

namespace triptych::circuit {

/// The most firings that are held in memory at once, unless one trial or one step has more.
constexpr std::size_t firings_at_once = std::size_t{1} << 21;

class HistoryWriter {
public:
    /// `path` is provisional: the extent is known only at the end.
    explicit HistoryWriter(const std::filesystem::path& path) : file_(path, "history") {}

    /// Sorts the firings, and counts their trials from the run's first.
    void add(std::vector<Firing>& firings, const Extent& extent);
    void commit(const std::vector<u64>& rule_totals, const std::filesystem::path& path);

private:
    SealedWriter file_;
};

/// All that fired at one point of a study, read from its checkpoint in bounded memory.
class History {
public:
    /// `files` are the point's, by rising first step. `on_progress` is told each further share of a pass that
    /// is done.
    History(const Checkpoint& checkpoint, std::span<const Extent> files, u32 trials, std::size_t rules,
            std::function<void(double)> on_progress);

    [[nodiscard]] const std::vector<u64>& rule_totals() const { return rule_totals_; }

    /// Calls `visit(trial, firings)` for every trial in order, with its firings by step and then event.
    void for_each_trial(const std::function<void(u32, std::span<const Firing>)>& visit) const;
    /// Cuts the steps below `steps` into spans, and calls `visit(first, end, firings)` for each in order,
    /// with its firings by step, trial and event.
    void for_each_span(u64 steps, const std::function<void(u64, u64, std::span<const Firing>)>& visit) const;

private:
    struct Block {
        Extent file;
        u64 position = 0;
        u64 count = 0;
        u64 first_step = 0;
        u64 end_step = 0;
    };

    /// Reads on while `take` accepts the firings, and leaves the block at the first that it did not.
    void read(Block& block, const std::function<bool(const Firing&)>& take) const;

    const Checkpoint& checkpoint_;
    u32 trials_;
    std::function<void(double)> on_progress_;
    std::vector<Block> blocks_;  // those of one trial are by rising step
    std::vector<u64> rule_totals_;
};

}  // namespace triptych::circuit
