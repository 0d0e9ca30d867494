// The interface of the four engines that step a circuit's trials, and the choice between them.
#pragma once

#include "compute/circuit/engine/compiled_circuit.hpp"
#include "compute/device/device.hpp"

namespace triptych {
class CpuDevice;
class KernelDevice;
}  // namespace triptych

namespace triptych::circuit {

/// Steps many trials of one circuit. All engines give the same bits. The CompiledCircuit must outlive its
/// engines.
class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    /// Runs the steps `first_step` .. `first_step + steps - 1`. Firings go to `log`, in no order, if it is
    /// given.
    virtual void advance(const Dynamics& dynamics, u64 first_step, u64 steps, std::vector<Firing>* log) = 0;

    /// The slots of every trial, one trial after another. A new engine holds the circuit's initial slots.
    virtual std::vector<i8> save() = 0;
    virtual void restore(std::span<const i8> slots) = 0;
    /// The slots of one trial.
    virtual void read_trial(u32 trial, std::span<i8> slots) const = 0;

    /// How often each of the first `count` events has fired on this engine, over all trials.
    virtual std::vector<u64> event_totals(std::size_t count) = 0;
    /// How often each rule has fired on this engine, over all trials. A rule that writes nothing never fires.
    virtual std::vector<u64> rule_totals() = 0;

    /// Fills `target` with the whole space of one trial, a byte a cell, and returns its number of tokens.
    virtual u32 paint(u32 trial, Buffer& target) = 0;
};

/// The engine that should be fastest for this work on this device.
std::unique_ptr<Engine> make_engine(Device& device, const CompiledCircuit& compiled, const Trials& trials);

/// The processor's engine for one trial at a time. Its cost follows the number of matches.
std::unique_ptr<Engine> make_sparse_engine(CpuDevice& device, const CompiledCircuit& compiled,
                                           const Trials& trials);
/// The processor's bit-sliced engine, with a trial in each bit of a vector. Its cost follows the number of
/// sites where a rule may ever match. All trials must have the same probabilities.
std::unique_ptr<Engine> make_sliced_engine(CpuDevice& device, const CompiledCircuit& compiled,
                                           const Trials& trials);
/// How many trials the processor's bit-sliced engine steps at once.
std::size_t sliced_width();

/// Overrides the launch shape of a kernel engine. A member that is 0 leaves the choice to the engine.
struct KernelTuning {
    unsigned group_size = 0;
    std::size_t log_capacity = 1 << 20;  ///< firings that the device holds before the host collects them
    unsigned groups = 0;
    unsigned bitslices = 0;  ///< per group of the sliced engine; it and `group_size` are powers of two
};

/// The kernel engine with one work-group for each trial, with many steps in a launch.
std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const CompiledCircuit& compiled,
                                           const Trials& trials, const KernelTuning& tuning = {});
/// The sliced engine as a kernel, with a trial in each bit of a word. All trials must have the same
/// probabilities.
std::unique_ptr<Engine> make_sliced_kernel_engine(KernelDevice& device, const CompiledCircuit& compiled,
                                                  const Trials& trials, const KernelTuning& tuning = {});

/// What one step of all trials is estimated to cost, on the engines that `make_engine` chooses.
struct StepCost {
    double cpu_seconds = 0;
    double warp_instructions = 0;  ///< on a mid-range GPU, with warps of 32 work-items
    double chain = 0;              ///< the instructions that must follow one another
};
StepCost estimate_step(const CompiledCircuit& compiled, const Trials& trials, unsigned cpu_workers);

/// The number of sites that match in the initial state.
std::size_t initial_activity(const CompiledCircuit& compiled);

}  // namespace triptych::circuit
