#include "compute/circuit/engine/gpu/device_engine.hpp"

#include "compute/circuit/engine/reach.hpp"
#include "compute/common/stopwatch.hpp"

namespace triptych::circuit {
namespace {

Launch describe(const CompiledCircuit& net, const Trials& trials) {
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
u64 most_firings(const CompiledCircuit& net) {
    u64 count = net.triggers.size();
    for (std::size_t site = 0; site < net.sites.size(); ++site) {
        for_each_bit(net.site_rules[site], [&](u32 bit) {
            count += net.writes[net.sites[site].bank * BANK_SIZE + bit].is_recorded;
        });
    }
    return count;
}

}  // namespace

DeviceEngine::DeviceEngine(KernelDevice& device, const CompiledCircuit& net, const Trials& trials,
                           const KernelTuning& tuning, std::string_view source)
    : device_(device),
      net_(net),
      launch_(describe(net, trials)),
      program_(device.load(source)),
      tuning_(tuning) {}

void DeviceEngine::share_out(const Units& units, unsigned group_size) {
    const DeviceInfo& device = device_.info();
    units_ = units;
    most_firings_ = std::min(units.trials, launch_.trials) * most_firings(net_);
    const u64 affordable =
        device.memory_bytes / 8 / (1 + units.scratch_words * sizeof(u32) + most_firings_ * sizeof(Firing));
    u64 groups = u64{device.compute_units} * (device.is_gpu ? std::min(32U, 1024 / group_size) : 4);
    if (device.cuts_loops) groups = 65'535;  // as few turns for each work-item as can be
    if (tuning_.groups != 0) groups = tuning_.groups;
    shape_ = {static_cast<unsigned>(std::clamp<u64>(std::min(groups, affordable), 1, units.count)),
              group_size};
    steps_ = device_.allocate(units.count * sizeof(u64));
    scratch_ = device_.allocate(shape_.groups * units.scratch_words * sizeof(u32));
}

void DeviceEngine::advance(const Dynamics& dynamics, u64 first_step, u64 steps, std::vector<Firing>* log) {
    if (dynamics.global_probability != global_probability_) {
        std::vector<u64> thresholds;
        for (u32 trial = 0; trial < (net_.varies_by_trial ? launch_.trials : 1); ++trial)
            std::ranges::copy(net_.thresholds(dynamics, launch_.first_trial + trial),
                              std::back_inserter(thresholds));
        thresholds_ = device_.upload(thresholds);
        global_probability_ = dynamics.global_probability;
    }
    launch_.conversion_interval = net_.convertible.empty() ? 0 : dynamics.conversion_interval;
    launch_.log_limit = log != nullptr && most_firings_ != 0 ? static_cast<u32>(tuning_.log_capacity) : 0;
    if (launch_.log_limit != 0 && !has_log_) {
        firings_ = device_.allocate((launch_.log_limit + shape_.groups * most_firings_) * sizeof(Firing));
        has_log_ = true;
    }
    set_steps_->launch(KernelDevice::shape_for(units_.count), units_.count, first_step, steps_);

    for (u64 step = first_step; step < first_step + steps; step = launch_.end_step) {
        const Stopwatch watch;
        launch_.end_step = std::min(first_step + steps, step + pacer_.size());
        while (launch_once(log)) {
        }
        pacer_.record(launch_.end_step - step, watch.seconds());
    }
}

u32 DeviceEngine::checked_count() const {
    std::array<u32, 2> counters{};
    device_.read(*counter_, std::span<u32>(counters));
    const auto [count, was_cut_short] = counters;
    if (was_cut_short != 0) {
        throw UnsupportedError(device_.info().id + " (" + device_.info().name +
                               ") ends long loops early, so it cannot run this much at once; choose "
                               "another device, such as cpu");
    }
    return count;
}

bool DeviceEngine::launch_once(std::vector<Firing>* log) {
    device_.fill(*counter_, 0);
    submit();
    const u32 count = checked_count();
    if (launch_.log_limit == 0) return false;
    log->resize(log->size() + count);
    device_.read(*firings_, std::span(*log).last(count));
    return count >= launch_.log_limit;
}

std::vector<u64> DeviceEngine::event_totals(std::size_t count) {
    return device_.download<u64>(*totals_, count);
}

std::vector<u64> DeviceEngine::rule_totals() {
    std::vector<u64> totals(launch_.rules);
    device_.read(*totals_, std::span(totals), launch_.events);
    return totals;
}

u32 DeviceEngine::paint_slots(const Buffer& cells, u64 offset, Buffer& target) {
    const auto count = static_cast<u32>(net_.slot_of.size());
    device_.fill(*counter_, 0);
    paint_->launch(KernelDevice::shape_for(count), count, offset, i32{token}, slot_of_, cells, target,
                   counter_);
    return device_.download<u32>(*counter_, 1)[0];
}

}  // namespace triptych::circuit
