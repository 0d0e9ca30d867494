// A run whose circuit can be edited while it goes on, as in the studio.
#pragma once

#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/sim/edits.hpp"
#include "compute/circuit/sim/kept_states.hpp"

namespace triptych::circuit {

/// Trials on an engine, whose circuit can be edited between two steps. An edit is only pending at first,
/// which is quick; `build` then compiles the circuit with all pending edits, and carries every trial over.
class LiveRun {
public:
    /// The error names `trials_place` if the device has too little memory.
    LiveRun(Device& device, const Trials& trials, SourceLocation trials_place, const KeptState& start);

    [[nodiscard]] Device& device() const { return *device_; }
    [[nodiscard]] const Trials& trials() const { return trials_; }
    /// The circuit with all edits, the pending ones too.
    [[nodiscard]] const std::shared_ptr<const Circuit>& circuit() const { return circuit_; }
    /// The compiled circuit, without the pending edits.
    [[nodiscard]] const std::shared_ptr<const CompiledCircuit>& compiled() const { return compiled_; }
    [[nodiscard]] Engine& engine() const { return *engine_; }
    [[nodiscard]] std::size_t built_edits() const { return built_; }
    [[nodiscard]] bool is_built() const { return pending_.empty(); }

    /// Takes the list of all edits so far, which must start with those that are built. The rest become
    /// pending.
    void set_edits(std::span<const CircuitEdit> edits);
    /// Compiles the pending edits. `adjust` may change the circuit just before. At step 0 all trials are
    /// alike, which gives a smaller compiled circuit.
    void build(bool is_at_start, const std::function<void(Circuit&)>& adjust);

    [[nodiscard]] KeptState save(u64 step) const;
    /// Puts the run into `state` on `device`, without using the device that it was on. If that fails, the run
    /// stays as it was.
    void restore(const KeptState& state, Device& device);

    /// The cells of one trial, with the pending edits.
    [[nodiscard]] CellSpace cells_of(u32 trial) const;
    /// The firings so far, by the events and rules of `circuit`.
    [[nodiscard]] Totals totals() const;
    [[nodiscard]] bool has_stopped(u32 trial) const;

private:
    [[nodiscard]] Totals built_totals() const;
    [[nodiscard]] std::vector<u32> surviving_slots() const;

    Device* device_;
    Trials trials_;
    SourceLocation trials_place_;
    std::shared_ptr<const CompiledCircuit> compiled_;
    std::unique_ptr<Engine> engine_;
    Totals offsets_;  // added to the engine's totals, modulo 2^64
    std::size_t built_ = 0;
    std::vector<CircuitEdit> pending_;
    std::shared_ptr<const Circuit> circuit_;
};

}  // namespace triptych::circuit
