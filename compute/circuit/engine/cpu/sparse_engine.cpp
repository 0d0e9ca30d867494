// The processor's sparse engine, which runs one trial at a time. It holds the trials, and a SparseStepper for
// each thread.

#include <algorithm>
#include <array>
#include <functional>

#include "compute/circuit/engine/cpu/host_engine.hpp"
#include "compute/circuit/engine/cpu/sparse_layout.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/circuit/engine/cpu/sparse_engine.cpp"
#include <hwy/foreach_target.h>

#include "compute/circuit/engine/cpu/sparse_stepper-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {
namespace {

class SparseEngine final : public HostEngine {
public:
    SparseEngine(CpuDevice& device, const CompiledCircuit& compiled, const Trials& trials)
        : HostEngine(device, compiled, trials),
          layout_(compiled),
          states_(trials.count, state_of(compiled.initial)),
          steppers_(device.workers()) {}

    void restore(std::span<const i8> slots) override {
        const std::size_t size = compiled().initial.size();
        for (std::size_t trial = 0; trial < states_.size(); ++trial)
            states_[trial] = state_of(slots.subspan(trial * size, size));
    }

private:
    [[nodiscard]] SparseTrial state_of(std::span<const i8> slots) const {
        SparseTrial state{{slots.begin(), slots.end()},
                          std::vector<u32>(compiled().sites.size()),
                          std::vector<u8>((compiled().sites.size() + 63) / 64 * 64)};
        for (u32 index = 0; const Site& site : compiled().sites) {
            const bool matches =
                matches_at(&site, slots.data(), compiled().accepts.data(), compiled().tests_corners) != 0;
            state.matching[index] = matches ? SparseLayout::look_up : 0;
            state.codes[index++] = layout_.code_of(site, slots.data());
        }
        return state;
    }

    [[nodiscard]] std::size_t unit_count() const override { return states_.size(); }

    void advance_unit(std::size_t unit, const StepRange& range, unsigned worker, Tally& tally) override {
        if (!steppers_[worker]) steppers_[worker] = std::make_unique<SparseStepper>(compiled(), layout_);
        constexpr std::array runs{&SparseStepper::run<Matching::by_cross>,
                                  &SparseStepper::run<Matching::by_cross_and_corners>,
                                  &SparseStepper::run<Matching::by_cells>};
        std::invoke(runs[static_cast<std::size_t>(layout_.matching)], steppers_[worker], states_[unit],
                    trials(), static_cast<u32>(unit), range, tally);
    }

    void read_trial(u32 trial, std::span<i8> slots) const override {
        std::ranges::copy(states_[trial].cells, slots.begin());
    }

    SparseLayout layout_;
    std::vector<SparseTrial> states_;
    std::vector<std::unique_ptr<SparseStepper>> steppers_;
};

std::unique_ptr<Engine> make_sparse_here(CpuDevice& device, const CompiledCircuit& compiled,
                                         const Trials& trials) {
    return std::make_unique<SparseEngine>(device, compiled, trials);
}

}  // namespace
}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::circuit {

HWY_EXPORT(make_sparse_here);

std::unique_ptr<Engine> make_sparse_engine(CpuDevice& device, const CompiledCircuit& compiled,
                                           const Trials& trials) {
    return HWY_DYNAMIC_DISPATCH(make_sparse_here)(device, compiled, trials);
}

}  // namespace triptych::circuit
#endif
