#include "compute/circuit/batch/trial_archive.hpp"

#include <map>
#include <utility>

namespace triptych::circuit {
namespace {

class CheckpointArchive final : public TrialArchive {
public:
    explicit CheckpointArchive(const Checkpoint& checkpoint) : checkpoint_(checkpoint) {}

    void start(Engine& engine, const CompiledCircuit& compiled, const Extent& group) override {
        if (group.end_step != 0) engine.restore(checkpoint_.load_states(compiled, group, states_));
        saved_totals_.assign(compiled.writes.size(), 0);
    }

    void add(std::vector<Firing>& firings, const Extent& slice) override {
        if (!history_) history_.emplace(checkpoint_.history_path(slice));
        sort_into_block(firings, slice);
        history_->add(firings, slice);
    }

    void save(Engine& engine, const CompiledCircuit& compiled, const Extent& unsaved) override {
        const std::vector<i8> slots = engine.save();
        std::vector<u64> totals = engine.rule_totals();
        for (std::size_t rule = 0; rule < totals.size(); ++rule)
            totals[rule] -= std::exchange(saved_totals_[rule], totals[rule]);
        history_->commit(totals, checkpoint_.history_path(unsaved));
        history_.reset();
        checkpoint_.save_states(compiled, unsaved, slots);
    }

    void close() override {
        checkpoint_.tidy();
        states_ = checkpoint_.states();
        histories_ = checkpoint_.histories();
    }

    void read_history(u32 point, History& history) const override {
        for (const Extent& extent : histories_.of(point))
            history.add_file(checkpoint_.history_path(extent), extent);
    }

    [[nodiscard]] std::vector<i8> final_slots(const CompiledCircuit& compiled,
                                              const Extent& trials) const override {
        return checkpoint_.load_states(compiled, trials, states_);
    }

private:
    const Checkpoint& checkpoint_;
    CheckpointListing states_ =
        checkpoint_.states();  // other ranks change only the files of their own trials
    CheckpointListing histories_{std::vector<Extent>()};
    std::optional<HistoryWriter> history_;  // the firings since the last save
    std::vector<u64> saved_totals_;         // the firings of each rule on this engine, up to that save
};

class MemoryArchive final : public TrialArchive {
public:
    explicit MemoryArchive(bool keeps_states) : keeps_states_(keeps_states) {}

    void start(Engine& /*engine*/, const CompiledCircuit& /*compiled*/, const Extent& /*group*/) override {}

    void add(std::vector<Firing>& firings, const Extent& slice) override {
        sort_into_block(firings, slice);
        if (!firings.empty()) points_[slice.point].blocks.emplace_back(slice, firings);
    }

    /// With no checkpoints, each group is saved once, and the groups come in the order of their trials.
    void save(Engine& engine, const CompiledCircuit& /*compiled*/, const Extent& unsaved) override {
        Kept& kept = points_[unsaved.point];
        kept.rule_totals.push_back(engine.rule_totals());
        if (keeps_states_) std::ranges::copy(engine.save(), std::back_inserter(kept.slots));
    }

    void read_history(u32 point, History& history) const override {
        const auto found = points_.find(point);
        if (found == points_.end()) return;
        for (const auto& [slice, firings] : found->second.blocks) history.add_block(firings, slice);
        for (const std::vector<u64>& totals : found->second.rule_totals) history.add_rule_totals(totals);
    }

    [[nodiscard]] std::vector<i8> final_slots(const CompiledCircuit& compiled,
                                              const Extent& trials) const override {
        const std::size_t size = compiled.initial.size();
        std::vector<i8> slots;
        for (u32 trial = trials.first_trial; trial < trials.end_trial; ++trial) {
            const std::span<const i8> own =
                trials.end_step == 0
                    ? std::span<const i8>(compiled.initial)
                    : std::span<const i8>(points_.at(trials.point).slots).subspan(size * trial, size);
            slots.insert(slots.end(), own.begin(), own.end());
        }
        return slots;
    }

private:
    struct Kept {
        std::vector<std::pair<Extent, std::vector<Firing>>> blocks;
        std::vector<std::vector<u64>> rule_totals;  // for each group
        std::vector<i8> slots;
    };

    bool keeps_states_;
    std::map<u32, Kept> points_;
};

}  // namespace

std::unique_ptr<TrialArchive> make_checkpoint_archive(const Checkpoint& checkpoint) {
    return std::make_unique<CheckpointArchive>(checkpoint);
}

std::unique_ptr<TrialArchive> make_memory_archive(bool keeps_states) {
    return std::make_unique<MemoryArchive>(keeps_states);
}

}  // namespace triptych::circuit
