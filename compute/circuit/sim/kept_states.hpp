// The earlier states that a run in the window keeps, so that it can go back quickly.
#pragma once

#include "compute/circuit/engine/compiled_circuit.hpp"
#include "compute/circuit/sim/snapshot.hpp"

namespace triptych::circuit {

/// All trials of a run, before one of its steps.
struct KeptState {
    u64 step = 0;
    std::size_t edits = 0;  ///< how many edits `compiled` and `slots` include; more may be due at this step
    std::shared_ptr<const CompiledCircuit> compiled;
    std::vector<i8> slots{};  ///< empty if they are the circuit's initial slots
    Totals totals{};
    bool is_pinned = false;  ///< it is never dropped to save memory
};

/// Earlier states of a run, in bounded memory: they lie closer together near the newest. The first always
/// stays.
class KeptStates {
public:
    static constexpr std::size_t default_bytes = std::size_t{256} << 20;

    explicit KeptStates(KeptState first, std::size_t max_bytes = default_bytes);

    void add(KeptState state);
    /// Drops the states that are after `step`, or include more edits.
    void keep_up_to(u64 step, std::size_t edits);
    /// The last state that is not after `step`.
    [[nodiscard]] const KeptState& before(u64 step) const;
    [[nodiscard]] std::size_t bytes() const;

private:
    std::vector<KeptState> states_;  // by step, then by edits
    std::size_t max_bytes_;
};

}  // namespace triptych::circuit
