#include "compute/circuit/sim/probe.hpp"

#include <utility>

#include "compute/device/catalog.hpp"

namespace triptych::circuit {

Engine& Probe::copy_of(const LiveRun& run, std::optional<u32> trial) {
    if (!cpu_) cpu_ = open_device("cpu", {.threads = 1});
    if (!engine_ || compiled_ != run.compiled() || trial_ != trial) {
        engine_.reset();
        compiled_ = run.compiled();
        trial_ = trial;
        const Trials& all = run.trials();
        engine_ = make_engine(*cpu_, *compiled_, trial ? Trials{all.seed, all.first + *trial, 1} : all);
    }
    std::vector<i8> slots = trial ? compiled_->initial : run.engine().save();
    if (trial) run.engine().read_trial(*trial, slots);
    engine_->restore(slots);
    return *engine_;
}

std::optional<Probe::GoalReached> Probe::find(const LiveRun& run, const Dynamics& dynamics, const Goal& goal,
                                              u64 first_step, u64 steps) {
    const u32 shown = std::min(goal.shown_trial, run.trials().count - 1);
    const Circuit& circuit = run.compiled()->circuit;
    if (const auto* wanted = std::get_if<Goal::Firing>(&goal.what)) {
        std::vector<Firing> log;
        copy_of(run, wanted->in_any_trial ? std::nullopt : std::optional(shown))
            .advance(dynamics, first_step, steps, &log);
        std::erase_if(log, [&](const Firing& firing) {
            return firing.event >= circuit.events.size() || circuit.events[firing.event].name != wanted->name;
        });
        if (log.empty()) return std::nullopt;
        const Firing first = std::ranges::min(
            log, {}, [](const Firing& firing) { return std::pair(firing.step, firing.trial); });
        return GoalReached{first.step + 1 - first_step, wanted->in_any_trial ? first.trial : shown};
    }

    const auto& wanted = std::get<Goal::CellTakesState>(goal.what);
    if (!circuit.space.contains(wanted.cell)) return std::nullopt;
    Engine& engine = copy_of(run, shown);
    std::vector<i8> slots(compiled_->initial.size());
    const auto has_state = [&] {
        engine.read_trial(0, slots);
        return slots[compiled_->slot_of[circuit.space.index_of(wanted.cell)]] == wanted.state;
    };
    bool had_state = has_state();
    for (u64 taken = 0; taken < steps; ++taken) {
        engine.advance(dynamics, first_step + taken, 1, nullptr);
        if (!std::exchange(had_state, has_state()) && had_state) return GoalReached{taken + 1, shown};
    }
    return std::nullopt;
}

std::vector<u32> Probe::activity(const LiveRun& run, const Dynamics& dynamics, u32 trial, u64 first_step) {
    Engine& engine = copy_of(run, trial);
    std::vector<i8> before = engine.save();
    std::vector<i8> after = before;
    std::vector<u32> changes(before.size());
    for (u64 step = first_step; step < first_step + activity_steps; ++step) {
        engine.advance(dynamics, step, 1, nullptr);
        engine.read_trial(0, after);
        for (std::size_t slot = 0; slot < changes.size(); ++slot)
            changes[slot] += static_cast<u32>(before[slot] != after[slot]);
        before.swap(after);
    }
    return changes;
}

}  // namespace triptych::circuit
