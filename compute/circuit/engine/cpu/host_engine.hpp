// The base of the two engines that run on the processor's threads.
#pragma once

#include <algorithm>

#include "compute/circuit/engine/engine.hpp"
#include "compute/device/cpu/cpu_device.hpp"

namespace triptych::circuit {

/// The steps that one call of `advance` asks for.
struct StepRange {
    Dynamics dynamics;
    std::vector<u64> thresholds;  ///< each rule's threshold in the first trial
    u64 first_step = 0;
    u64 end_step = 0;
};

/// One thread's record of what fired.
struct alignas(64) Tally {
    std::vector<u64> totals;  ///< how often each event has fired, and then each rule
    std::vector<Firing> firings;
    bool keeps_firings = false;
};

/// What the two cpu engines have in common: independent units of trials, spread over the threads.
class HostEngine : public Engine {
public:
    void advance(const Dynamics& dynamics, u64 first_step, u64 steps, std::vector<Firing>* log) final;
    std::vector<i8> save() final;
    std::vector<u64> event_totals(std::size_t count) final;
    std::vector<u64> rule_totals() final;
    u32 paint(u32 trial, Buffer& target) final;

protected:
    HostEngine(CpuDevice& device, const CompiledCircuit& compiled, const Trials& trials);

    [[nodiscard]] const CompiledCircuit& compiled() const { return compiled_; }
    [[nodiscard]] const Trials& trials() const { return trials_; }

private:
    [[nodiscard]] virtual std::size_t unit_count() const = 0;
    virtual void advance_unit(std::size_t unit, const StepRange& range, unsigned worker, Tally& tally) = 0;

    CpuDevice& device_;
    const CompiledCircuit& compiled_;
    Trials trials_;
    std::vector<Tally> tallies_;
};

}  // namespace triptych::circuit
