// The host's side of kernels.cl, the engine in which one work-group runs each trial.

#include "compute/circuit/engine/costs.hpp"
#include "compute/circuit/engine/gpu/device_engine.hpp"

namespace triptych::circuit {
namespace {

class KernelEngine final : public DeviceEngine {
public:
    KernelEngine(KernelDevice& device, const CompiledCircuit& compiled, const Trials& trials,
                 const KernelTuning& tuning)
        : DeviceEngine(device, compiled, trials, tuning, "compute/circuit/engine/gpu/kernels.cl") {
        plan_groups({trials.count, 1, scratch_words(parameters_)},
                    tuning.group_size != 0 ? tuning.group_size : trial_group_size(device.info(), compiled));
        launch_on_rows(*program_->kernel("start"), parameters_.trials, device.upload(compiled.initial),
                       cells_);
        match_all();
    }

    std::vector<i8> save() override {
        return device_.download<i8>(*cells_, std::size_t{parameters_.trials} * parameters_.slots);
    }

    void read_trial(u32 trial, std::span<i8> slots) const override {
        device_.read(*cells_, slots, std::size_t{trial} * parameters_.slots);
    }

    void restore(std::span<const i8> slots) override {
        device_.write(*cells_, slots);
        match_all();
    }

    u32 paint(u32 trial, Buffer& target) override {
        return paint_slots(*cells_, u64{trial} * parameters_.slots, target);
    }

private:
    void submit() override {
        launch_advance(sites_, self_conflicts_, accepts_, writes_, watcher_starts_, watchers_, convertible_,
                       converted_, triggers_, cells_, matches_);
    }

    void match_all() {
        launch_on_rows(*program_->kernel("match_all"), parameters_.trials, sites_, accepts_, cells_,
                       matches_);
    }

    std::unique_ptr<Buffer> sites_ = device_.upload(compiled_.sites);
    std::unique_ptr<Buffer> self_conflicts_ = device_.upload(compiled_.self_conflicts);
    std::unique_ptr<Buffer> accepts_ = device_.upload(compiled_.accepts);
    std::unique_ptr<Buffer> writes_ = device_.upload(compiled_.writes);
    std::unique_ptr<Buffer> watcher_starts_ = device_.upload(compiled_.watchers.starts);
    std::unique_ptr<Buffer> watchers_ = device_.upload(compiled_.watchers.items);
    std::unique_ptr<Buffer> convertible_ = device_.upload(compiled_.convertible);
    std::unique_ptr<Buffer> converted_ = device_.upload(compiled_.converted);
    std::unique_ptr<Buffer> triggers_ = device_.upload(compiled_.triggers);

    std::unique_ptr<Buffer> cells_ = device_.allocate(std::size_t{parameters_.trials} * parameters_.slots);
    std::unique_ptr<Buffer> matches_ =
        device_.allocate(std::size_t{parameters_.trials} * parameters_.sites * sizeof(u32));
};

}  // namespace

std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const CompiledCircuit& compiled,
                                           const Trials& trials, const KernelTuning& tuning) {
    return std::make_unique<KernelEngine>(device, compiled, trials, tuning);
}

}  // namespace triptych::circuit
