#include <bit>

#include "compute/circuit/engine.hpp"
#include "compute/circuit/launch.h"
#include "compute/circuit/reach.hpp"
#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::circuit {
namespace {

Launch describe(const Netlist& net, const Trials& trials) {
    Launch launch{};
    launch.test_turns = 3;
    launch.seed = trials.seed;
    launch.first_trial = trials.first;
    launch.trials = trials.count;
    launch.slots = static_cast<u32>(net.initial.size());
    launch.sites = static_cast<u32>(net.sites.size());
    launch.convertible = static_cast<u32>(net.convertible.size());
    launch.events = static_cast<u32>(net.triggers.size());
    launch.rules = static_cast<u32>(net.writes.size());
    launch.threshold_stride = net.varies_by_trial ? launch.rules : 0;
    launch.stop_slot = net.stop_slot;
    launch.tests_corners = static_cast<u32>(net.tests_corners);
    return launch;
}

/// The most that one trial can add to the log in one step.
u64 most_firings(const Netlist& net) {
    u64 count = net.triggers.size();
    for (std::size_t site = 0; site < net.sites.size(); ++site) {
        for_each_bit(net.site_rules[site], [&](u32 bit) {
            count += net.writes[net.sites[site].bank * BANK_SIZE + bit].is_recorded;
        });
    }
    return count;
}

LaunchShape choose_shape(const DeviceInfo& device, const Netlist& net, const Launch& launch,
                         unsigned group_size) {
    const u64 affordable =
        device.memory_bytes / 8 / (scratch_words(launch) * sizeof(u32) + most_firings(net) * sizeof(Firing));
    if (device.cuts_loops) {  // as few turns for each work-item as can be
        return {static_cast<unsigned>(std::clamp<u64>(affordable, 1, std::min(launch.trials, 65'535U))),
                net.sites.size() > 2048 ? 256U : 32U};
    }
    if (group_size == 0) {
        // A processor runs a group's work-items one after another, so more than one only adds barriers.
        const std::size_t busy = std::max(initial_activity(net), net.sites.size() / 32);
        group_size =
            device.is_gpu
                ? static_cast<unsigned>(std::clamp<std::size_t>(std::bit_ceil(busy), 32, MAX_GROUP_SIZE))
                : 1;
    }
    const u64 resident = u64{device.compute_units} * (device.is_gpu ? std::min(32U, 1024 / group_size) : 4);
    return {static_cast<unsigned>(std::clamp<u64>(std::min(resident, affordable), 1, launch.trials)),
            group_size};
}

class KernelEngine final : public Engine {
public:
    KernelEngine(KernelDevice& device, const Netlist& net, const Trials& trials, const KernelTuning& tuning)
        : device_(device),
          net_(net),
          launch_(describe(net, trials)),
          shape_(choose_shape(device.info(), net, launch_, tuning.group_size)),
          log_limit_(static_cast<u32>(tuning.log_capacity)) {
        if (tuning.groups != 0) shape_.groups = std::min(shape_.groups, tuning.groups);
        program_->kernel("start")->launch(copy_shape(), launch_, device.upload(net.initial), cells_);
        match_all();
    }

    void advance(const Dynamics& dynamics, u64 first_step, u64 steps, std::vector<Firing>* log) override {
        if (dynamics.global_probability != global_probability_) {
            std::vector<u64> thresholds;
            for (u32 trial = 0; trial < (net_.varies_by_trial ? launch_.trials : 1); ++trial)
                std::ranges::copy(net_.thresholds(dynamics, launch_.first_trial + trial),
                                  std::back_inserter(thresholds));
            thresholds_ = device_.upload(thresholds);
            global_probability_ = dynamics.global_probability;
        }
        launch_.conversion_interval = net_.convertible.empty() ? 0 : dynamics.conversion_interval;
        launch_.log_limit = log != nullptr && most_firings_ != 0 ? log_limit_ : 0;
        if (launch_.log_limit != 0 && !has_log_) {
            firings_ = device_.allocate((log_limit_ + shape_.groups * most_firings_) * sizeof(Firing));
            has_log_ = true;
        }
        set_steps_->launch(KernelDevice::shape_for(launch_.trials), launch_.trials, first_step, steps_);

        for (u64 step = first_step; step < first_step + steps; step = launch_.end_step) {
            const Stopwatch watch;
            launch_.end_step = std::min(first_step + steps, step + pacer_.size());
            while (launch_once(log)) {
            }
            pacer_.record(launch_.end_step - step, watch.seconds());
        }
    }

    std::vector<i8> save() override {
        return device_.download<i8>(*cells_, std::size_t{launch_.trials} * launch_.slots);
    }

    void read_trial(u32 trial, std::span<i8> slots) const override {
        device_.read(*cells_, slots, std::size_t{trial} * launch_.slots);
    }

    void restore(std::span<const i8> slots) override {
        device_.write(*cells_, slots);
        match_all();
    }

    std::vector<u64> event_totals(std::size_t count) override {
        return device_.download<u64>(*totals_, count);
    }

    std::vector<u64> rule_totals() override {
        std::vector<u64> totals(launch_.rules);
        device_.read(*totals_, std::span(totals), launch_.events);
        return totals;
    }

    u32 paint(u32 trial, Buffer& target) override {
        const auto cells = static_cast<u32>(net_.slot_of.size());
        device_.fill(*counter_, 0);
        paint_->launch(KernelDevice::shape_for(cells), cells, u64{trial} * launch_.slots, i32{token},
                       slot_of_, cells_, target, counter_);
        return device_.download<u32>(*counter_, 1)[0];
    }

private:
    /// True if the log filled up, so that some trials may not have reached the end.
    bool launch_once(std::vector<Firing>* log) {
        device_.fill(*counter_, 0);
        advance_->launch(shape_, launch_, sites_, twins_, accepts_, writes_, thresholds_, watcher_starts_,
                         watchers_, convertible_, converted_, triggers_, cells_, matches_, steps_, scratch_,
                         totals_, firings_, counter_);
        std::array<u32, 2> counters{};
        device_.read(*counter_, std::span<u32>(counters));
        const auto [count, was_cut_short] = counters;
        if (was_cut_short != 0) {
            throw UnsupportedError(device_.info().id + " (" + device_.info().name +
                                   ") ends long loops early, so it cannot run this much at once; choose "
                                   "another device, such as cpu");
        }
        if (launch_.log_limit == 0) return false;
        log->resize(log->size() + count);
        device_.read(*firings_, std::span(*log).last(count));
        return count >= launch_.log_limit;
    }

    [[nodiscard]] LaunchShape copy_shape() const { return {std::min(launch_.trials, 1U << 16), 128}; }

    void match_all() {
        program_->kernel("match_all")->launch(copy_shape(), launch_, sites_, accepts_, cells_, matches_);
    }

    KernelDevice& device_;
    const Netlist& net_;
    Launch launch_;
    LaunchShape shape_;
    u32 log_limit_;
    u64 most_firings_ = most_firings(net_);
    bool has_log_ = false;
    double global_probability_ = -1;                                   // that `thresholds_` was made for
    Pacer pacer_{0.05, 1, device_.info().cuts_loops ? 1U : 1U << 16};  // steps in a launch

    std::unique_ptr<Program> program_ = device_.load("compute/circuit/kernels.cl");
    std::unique_ptr<Kernel> advance_ = program_->kernel("advance");
    std::unique_ptr<Kernel> set_steps_ = program_->kernel("set_steps");
    std::unique_ptr<Kernel> paint_ = program_->kernel("paint");

    std::unique_ptr<Buffer> sites_ = device_.upload(net_.sites);
    std::unique_ptr<Buffer> twins_ = device_.upload(net_.twins);
    std::unique_ptr<Buffer> accepts_ = device_.upload(net_.accepts);
    std::unique_ptr<Buffer> writes_ = device_.upload(net_.writes);
    std::unique_ptr<Buffer> watcher_starts_ = device_.upload(net_.watchers.starts);
    std::unique_ptr<Buffer> watchers_ = device_.upload(net_.watchers.items);
    std::unique_ptr<Buffer> convertible_ = device_.upload(net_.convertible);
    std::unique_ptr<Buffer> converted_ = device_.upload(net_.converted);
    std::unique_ptr<Buffer> triggers_ = device_.upload(net_.triggers);
    std::unique_ptr<Buffer> slot_of_ = device_.upload(net_.slot_of);
    std::unique_ptr<Buffer> thresholds_;

    std::unique_ptr<Buffer> cells_ = device_.allocate(std::size_t{launch_.trials} * launch_.slots);
    std::unique_ptr<Buffer> matches_ =
        device_.allocate(std::size_t{launch_.trials} * launch_.sites * sizeof(u32));
    std::unique_ptr<Buffer> steps_ = device_.allocate(launch_.trials * sizeof(u64));
    std::unique_ptr<Buffer> scratch_ = device_.allocate(shape_.groups * scratch_words(launch_) * sizeof(u32));
    std::unique_ptr<Buffer> totals_ = device_.allocate_filled((launch_.events + launch_.rules) * sizeof(u64));
    std::unique_ptr<Buffer> firings_ = device_.allocate(sizeof(Firing));
    std::unique_ptr<Buffer> counter_ = device_.allocate(2 * sizeof(u32));
};

}  // namespace

std::unique_ptr<Engine> make_kernel_engine(KernelDevice& device, const Netlist& net, const Trials& trials,
                                           const KernelTuning& tuning) {
    return std::make_unique<KernelEngine>(device, net, trials, tuning);
}

}  // namespace triptych::circuit
