#pragma once

#include "compute/circuit/engine/compiled_circuit.hpp"
#include "compute/circuit/sim/snapshot.hpp"

namespace triptych::circuit {

/// All trials of a run, before one of its steps.
struct KeptState {
    u64 step = 0;
    std::size_t edits = 0;  ///< how many the netlist and the slots include; others may be due at this step
    std::shared_ptr<const CompiledCircuit> net;
    std::vector<i8> slots{};  ///< empty if they are the netlist's initial ones
    Totals totals{};
    bool is_pinned = false;  ///< against thinning
};

/// Earlier states of a run, in bounded memory: they lie closer together near the newest. The first always
/// stays.
class KeptStates {
public:
    static constexpr std::size_t usual_bytes = std::size_t{256} << 20;

    explicit KeptStates(KeptState first, std::size_t most_bytes = usual_bytes);

    void add(KeptState state);
    /// Drops those that are after `step`, or include more edits.
    void keep_up_to(u64 step, std::size_t edits);
    /// The last that is not after `step`.
    [[nodiscard]] const KeptState& before(u64 step) const;
    [[nodiscard]] std::size_t bytes() const;

private:
    std::vector<KeptState> states_;  // by step, then by edits
    std::size_t most_bytes_;
};

}  // namespace triptych::circuit
