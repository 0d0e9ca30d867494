#pragma once

#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/sim/edits.hpp"
#include "compute/circuit/sim/kept_states.hpp"

namespace triptych::circuit {

/// Trials on an engine, whose circuit can be edited between two steps. An edit is only noted at first, which
/// is quick; `build` then makes a netlist for all that are noted, and carries every trial over.
class LiveRun {
public:
    /// `trials_place` is to blame if the device has too little memory.
    LiveRun(Device& device, const Trials& trials, SourceLocation trials_place, const KeptState& start);

    [[nodiscard]] Device& device() const { return *device_; }
    [[nodiscard]] const Trials& trials() const { return trials_; }
    /// With the edits that are only noted.
    [[nodiscard]] const std::shared_ptr<const Circuit>& circuit() const { return circuit_; }
    /// Without them.
    [[nodiscard]] const std::shared_ptr<const CompiledCircuit>& net() const { return net_; }
    [[nodiscard]] Engine& engine() const { return *engine_; }
    [[nodiscard]] std::size_t built_edits() const { return built_; }
    [[nodiscard]] bool is_built() const { return noted_.empty(); }

    /// All edits that have been made. They start with those that are built.
    void note(std::span<const CircuitEdit> edits);
    /// `adjust` has the last word on the circuit. At step 0 all trials are alike, which gives a leaner
    /// netlist.
    void build(bool is_at_start, const std::function<void(Circuit&)>& adjust);

    [[nodiscard]] KeptState save(u64 step) const;
    /// Needs nothing of the device that it was on. If it fails, the run stays as it was.
    void restore(const KeptState& state, Device& device);

    /// These two are of `circuit`.
    [[nodiscard]] CellSpace cells_of(u32 trial) const;
    [[nodiscard]] Totals totals() const;
    [[nodiscard]] bool has_stopped(u32 trial) const;

private:
    [[nodiscard]] Totals built_totals() const;
    [[nodiscard]] std::vector<u32> surviving_slots() const;

    Device* device_;
    Trials trials_;
    SourceLocation trials_place_;
    std::shared_ptr<const CompiledCircuit> net_;
    std::unique_ptr<Engine> engine_;
    Totals offsets_;  // to add to the engine's, modulo 2^64
    std::size_t built_ = 0;
    std::vector<CircuitEdit> noted_;
    std::shared_ptr<const Circuit> circuit_;
};

}  // namespace triptych::circuit
