#include "compute/circuit/sim/live_run.hpp"

#include <fmt/core.h>

#include "compute/circuit/sim/settings.hpp"

namespace triptych::circuit {
namespace {

constexpr u32 no_slot = UINT32_MAX;

/// The slots of all trials for the compiled circuit `to`. `sources` has the old slot of each of its cells.
std::vector<i8> carried_slots(std::span<const i8> slots, const CompiledCircuit& from,
                              const CompiledCircuit& to, std::span<const u32> sources) {
    std::vector<std::pair<u32, u32>> moves;
    for (u32 cell = 0; cell < sources.size(); ++cell) {
        if (sources[cell] != no_slot) moves.emplace_back(sources[cell], to.slot_of[cell]);
    }
    if (from.stop_slot != OUTSIDE && to.stop_slot != OUTSIDE)
        moves.emplace_back(from.stop_slot, to.stop_slot);
    std::vector<i8> carried;
    carried.reserve(slots.size() / from.initial.size() * to.initial.size());
    for (; !slots.empty(); slots = slots.subspan(from.initial.size())) {
        const auto own = carried.insert(carried.end(), to.initial.begin(), to.initial.end());
        for (const auto& [source, target] : moves) own[target] = slots[source];
    }
    return carried;
}

}  // namespace

LiveRun::LiveRun(Device& device, const Trials& trials, SourceLocation trials_place, const KeptState& start)
    : device_(&device), trials_(trials), trials_place_(std::move(trials_place)) {
    restore(start, device);
}

void LiveRun::set_edits(std::span<const CircuitEdit> edits) {
    edits = edits.subspan(built_);
    const std::size_t kept =
        pending_.size() <= edits.size() && std::ranges::equal(pending_, edits.first(pending_.size()), {},
                                                              &CircuitEdit::node, &CircuitEdit::node)
            ? pending_.size()
            : 0;
    if (kept == pending_.size() && kept == edits.size()) return;
    Circuit circuit = kept != 0 ? *circuit_ : compiled_->circuit;
    for (const CircuitEdit& edit : edits.subspan(kept)) {
        check_size(edit.change->grown(circuit.space.box()), edit.node->place);
        edit.change->apply_to(circuit);
    }
    circuit_ = std::make_shared<const Circuit>(std::move(circuit));
    pending_.assign(edits.begin(), edits.end());
}

/// For each cell of the circuit, the slot that has its state, unless that is the same in all trials.
std::vector<u32> LiveRun::surviving_slots() const {
    const CellSpace& old = compiled_->circuit.space;
    CellSpace untouched = old;
    std::ranges::fill(untouched.cells, 1);
    for (const CircuitEdit& edit : pending_) {
        std::vector<Stroke> touched = edit.change->cells;
        for (Stroke& stroke : touched) stroke.state = 0;
        paint(touched, untouched);
    }
    std::vector<u32> slots(circuit_->space.cells.size(), no_slot);
    for (u32 cell = 0; cell < old.cells.size(); ++cell) {
        if (untouched.cells[cell] != 0 && compiled_->states[compiled_->slot_of[cell]].size() > 1)
            slots[circuit_->space.index_of(old.point_of(cell))] = compiled_->slot_of[cell];
    }
    return slots;
}

void LiveRun::build(bool is_at_start, const std::function<void(Circuit&)>& adjust) {
    Circuit circuit = *circuit_;
    adjust(circuit);
    KeptState built{.edits = built_ + pending_.size(), .compiled = nullptr, .totals = totals()};
    if (!is_at_start) built.slots = engine_->save();

    if (std::ranges::all_of(pending_, [](const CircuitEdit& edit) { return edit.change->cells.empty(); })) {
        CompiledCircuit updated = *compiled_;
        if (updated.update_probabilities(circuit) && circuit.space.box() == compiled_->circuit.space.box())
            built.compiled = std::make_shared<const CompiledCircuit>(std::move(updated));
    }
    if (!built.compiled && is_at_start) {
        built.compiled = std::make_shared<const CompiledCircuit>(std::move(circuit));
    } else if (!built.compiled) {
        const std::vector<u32> sources = surviving_slots();
        std::vector<CellState> possible;
        for (u32 cell = 0; cell < sources.size(); ++cell) {
            if (sources[cell] == no_slot) continue;
            for (const i8 state : compiled_->states[sources[cell]]) possible.push_back({cell, state});
        }
        built.compiled = std::make_shared<const CompiledCircuit>(std::move(circuit), possible);
        built.slots = carried_slots(built.slots, *compiled_, *built.compiled, sources);
    }
    restore(built, *device_);
}

KeptState LiveRun::save(u64 step) const {
    return {step, built_, compiled_, step == 0 ? std::vector<i8>() : engine_->save(), built_totals()};
}

void LiveRun::restore(const KeptState& state, Device& device) {
    const CompiledCircuit& compiled = *state.compiled;
    Totals offsets = state.totals.carried(compiled.circuit, compiled.circuit);
    if (state.compiled == compiled_ && &device == device_ && !state.slots.empty()) {
        engine_->restore(state.slots);
        std::ranges::transform(offsets.events, engine_->event_totals(offsets.events.size()),
                               offsets.events.begin(), std::minus());
        std::ranges::transform(offsets.rules, engine_->rule_totals(), offsets.rules.begin(), std::minus());
    } else {
        const u64 fitting = device.info().memory_bytes / 3 / bytes_per_trial(compiled);
        if (trials_.count > fitting) {
            throw InputError(trials_place_,
                             fmt::format("{} has memory for {} trials of this circuit at once, not {}; "
                                         "'triptych run' takes any number, in turns",
                                         device.info().id, fitting, trials_.count));
        }
        std::unique_ptr<Engine> engine = make_engine(device, compiled, trials_);
        if (!state.slots.empty()) engine->restore(state.slots);
        engine_ = std::move(engine);
    }
    device_ = &device;
    compiled_ = state.compiled;
    offsets_ = std::move(offsets);
    built_ = state.edits;
    pending_.clear();
    circuit_ = {compiled_, &compiled_->circuit};
}

CellSpace LiveRun::cells_of(u32 trial) const {
    std::vector<i8> slots(compiled_->initial.size());
    engine_->read_trial(trial, slots);
    CellSpace cells = compiled_->circuit.space;
    compiled_->expand(slots, cells.cells);
    if (cells.box() != circuit_->space.box()) cells = cropped(cells, circuit_->space.box());
    for (const CircuitEdit& edit : pending_) paint(edit.change->cells, cells);
    return cells;
}

Totals LiveRun::built_totals() const {
    Totals totals{engine_->event_totals(offsets_.events.size()), engine_->rule_totals()};
    std::ranges::transform(totals.events, offsets_.events, totals.events.begin(), std::plus());
    std::ranges::transform(totals.rules, offsets_.rules, totals.rules.begin(), std::plus());
    return totals;
}

Totals LiveRun::totals() const {
    return is_built() ? built_totals() : built_totals().carried(compiled_->circuit, *circuit_);
}

bool LiveRun::has_stopped(u32 trial) const {
    if (compiled_->stop_slot == OUTSIDE || std::ranges::none_of(circuit_->events, &Event::stops))
        return false;
    std::vector<i8> slots(compiled_->initial.size());
    engine_->read_trial(trial, slots);
    return slots[compiled_->stop_slot] == STOPPED;
}

}  // namespace triptych::circuit
