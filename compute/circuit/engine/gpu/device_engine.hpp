// The base of the two engines that run as kernels.
#pragma once

#include "compute/circuit/engine/engine.hpp"
#include "compute/circuit/engine/gpu/kernel_parameters.h"
#include "compute/common/pacer.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::circuit {

/// What the two kernel engines have in common: a group takes one unit of trials after another through many
/// steps, in launches that are short enough for a watchdog, and pauses when the log is full.
class DeviceEngine : public Engine {
public:
    void advance(const Dynamics& dynamics, u64 first_step, u64 steps, std::vector<Firing>* log) final;
    std::vector<u64> event_totals(std::size_t count) final;
    std::vector<u64> rule_totals() final;

protected:
    /// `source` has a kernel `advance`, and includes kernel_parts.h.
    DeviceEngine(KernelDevice& device, const CompiledCircuit& compiled, const Trials& trials,
                 const KernelTuning& tuning, std::string_view source);

    /// The units of work that groups take one at a time: single trials, or blocks of bitslices.
    struct Units {
        u32 count = 0;
        u32 trials = 1;         ///< the trials in each unit
        u64 scratch_words = 0;  ///< the scratch memory that a group needs
    };
    /// Chooses how many groups work on the units, and gives them their scratch memory. Call it once.
    void plan_groups(const Units& units, unsigned group_size);

    /// Launches `advance` with the engine's own arguments between those that both engines have.
    template <typename... Arguments>
    void launch_advance(const Arguments&... arguments) {
        advance_->launch(shape_, parameters_, arguments..., scratch_, thresholds_, steps_, totals_, firings_,
                         counter_);
    }
    /// Launches a kernel whose groups stride over `rows`, and which ends with `check_loops`.
    template <typename... Arguments>
    void launch_on_rows(Kernel& kernel, u32 rows, const Arguments&... arguments) const {
        if (device_.info().cuts_loops) device_.fill(*counter_, 0);
        kernel.launch({std::min(rows, 65'535U), 128}, parameters_, arguments..., counter_);
        if (device_.info().cuts_loops) checked_count();
    }
    [[nodiscard]] unsigned max_group_size() const { return advance_->max_group_size(); }

    /// Paints the trial whose slots start at `offset` in `cells`.
    u32 paint_slots(const Buffer& cells, u64 offset, Buffer& target);

    KernelDevice& device_;
    const CompiledCircuit& compiled_;
    KernelParameters parameters_;
    std::unique_ptr<Program> program_;

private:
    virtual void submit() = 0;
    /// The number of firings in the last launch. Throws if the driver cut its loops short.
    u32 checked_count() const;
    /// Launches `advance` and collects its firings. True if the log filled up, so that some trials may not
    /// have reached the end.
    bool launch_once(std::vector<Firing>* log);

    KernelTuning tuning_;
    Units units_;
    LaunchShape shape_;
    u64 max_firings_ = 0;  // the most that a unit can add to the log in one step
    bool has_log_ = false;
    double global_probability_ = -1;                                   // the value in `thresholds_`
    Pacer pacer_{0.05, 1, device_.info().cuts_loops ? 1U : 1U << 16};  // steps in a launch

    std::unique_ptr<Kernel> advance_ = program_->kernel("advance");
    std::unique_ptr<Kernel> set_steps_ = program_->kernel("set_steps");
    std::unique_ptr<Kernel> paint_ = program_->kernel("paint");

    std::unique_ptr<Buffer> slot_of_ = device_.upload(compiled_.slot_of);
    std::unique_ptr<Buffer> totals_ =
        device_.allocate_filled((parameters_.events + parameters_.rules) * sizeof(u64));
    std::unique_ptr<Buffer> firings_ = device_.allocate(sizeof(Firing));
    std::unique_ptr<Buffer> counter_ = device_.allocate(2 * sizeof(u32));
    std::unique_ptr<Buffer> thresholds_;
    std::unique_ptr<Buffer> steps_;
    std::unique_ptr<Buffer> scratch_;
};

}  // namespace triptych::circuit
