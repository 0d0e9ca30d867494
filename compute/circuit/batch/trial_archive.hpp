// Where a batch run keeps the firings and the states of its trials until it writes its results.
#pragma once

#include "compute/circuit/batch/history.hpp"

namespace triptych::circuit {

class TrialArchive : public TrialObserver {
public:
    /// Is called once all trials have reached the last step, before the two functions that read.
    virtual void close() {}
    /// Adds all that fired at a point to its history, which the archive must outlive.
    virtual void read_history(u32 point, History& history) const = 0;
    /// The slots of some trials at the last step, one trial after another.
    [[nodiscard]] virtual std::vector<i8> final_slots(const CompiledCircuit& compiled,
                                                      const Extent& trials) const = 0;
};

/// Keeps everything in a checkpoint, which must outlive it.
std::unique_ptr<TrialArchive> make_checkpoint_archive(const Checkpoint& checkpoint);
/// Keeps everything in memory, but the trials' states only if it `keeps_states`.
std::unique_ptr<TrialArchive> make_memory_archive(bool keeps_states);

}  // namespace triptych::circuit
