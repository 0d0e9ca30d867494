#include "compute/circuit/engine/gpu/device_engine.hpp"

#include "compute/circuit/engine/reachability.hpp"
#include "compute/common/stopwatch.hpp"

namespace triptych::circuit {
namespace {

KernelParameters describe(const CompiledCircuit& compiled, const Trials& trials) {
    KernelParameters parameters{};
    parameters.test_iterations = 3;
    parameters.seed = trials.seed;
    parameters.first_trial = trials.first;
    parameters.trials = trials.count;
    parameters.slots = static_cast<u32>(compiled.initial.size());
    parameters.sites = static_cast<u32>(compiled.sites.size());
    parameters.convertible = static_cast<u32>(compiled.convertible.size());
    parameters.events = static_cast<u32>(compiled.triggers.size());
    parameters.rules = static_cast<u32>(compiled.writes.size());
    parameters.threshold_stride = compiled.varies_by_trial ? parameters.rules : 0;
    parameters.stop_slot = compiled.stop_slot;
    parameters.tests_corners = static_cast<u32>(compiled.tests_corners);
    return parameters;
}

/// The most that one trial can add to the log in one step.
u64 max_firings(const CompiledCircuit& compiled) {
    u64 count = compiled.triggers.size();
    for (std::size_t site = 0; site < compiled.sites.size(); ++site) {
        for_each_bit(compiled.site_rules[site], [&](u32 bit) {
            count += compiled.writes[compiled.sites[site].bank * BANK_SIZE + bit].is_recorded;
        });
    }
    return count;
}

}  // namespace

DeviceEngine::DeviceEngine(KernelDevice& device, const CompiledCircuit& compiled, const Trials& trials,
                           const KernelTuning& tuning, std::string_view source)
    : device_(device),
      compiled_(compiled),
      parameters_(describe(compiled, trials)),
      program_(device.load(source)),
      tuning_(tuning) {}

void DeviceEngine::plan_groups(const Units& units, unsigned group_size) {
    const DeviceInfo& device = device_.info();
    units_ = units;
    max_firings_ = std::min(units.trials, parameters_.trials) * max_firings(compiled_);
    const u64 affordable =
        device.memory_bytes / 8 / (1 + units.scratch_words * sizeof(u32) + max_firings_ * sizeof(Firing));
    u64 groups = u64{device.compute_units} * (device.is_gpu ? std::min(32U, 1024 / group_size) : 4);
    if (device.cuts_loops) groups = 65'535;  // as few loop iterations for each work-item as can be
    if (tuning_.groups != 0) groups = tuning_.groups;
    shape_ = {static_cast<unsigned>(std::clamp<u64>(std::min(groups, affordable), 1, units.count)),
              group_size};
    steps_ = device_.allocate(units.count * sizeof(u64));
    scratch_ = device_.allocate(shape_.groups * units.scratch_words * sizeof(u32));
}

void DeviceEngine::advance(const Dynamics& dynamics, u64 first_step, u64 steps, std::vector<Firing>* log) {
    if (dynamics.global_probability != global_probability_) {
        std::vector<u64> thresholds;
        for (u32 trial = 0; trial < (compiled_.varies_by_trial ? parameters_.trials : 1); ++trial)
            std::ranges::copy(compiled_.thresholds(dynamics, parameters_.first_trial + trial),
                              std::back_inserter(thresholds));
        thresholds_ = device_.upload(thresholds);
        global_probability_ = dynamics.global_probability;
    }
    parameters_.conversion_interval = compiled_.convertible.empty() ? 0 : dynamics.conversion_interval;
    parameters_.log_limit = log != nullptr && max_firings_ != 0 ? static_cast<u32>(tuning_.log_capacity) : 0;
    if (parameters_.log_limit != 0 && !has_log_) {
        firings_ = device_.allocate((parameters_.log_limit + shape_.groups * max_firings_) * sizeof(Firing));
        has_log_ = true;
    }
    set_steps_->launch(KernelDevice::shape_for(units_.count), units_.count, first_step, steps_);

    for (u64 step = first_step; step < first_step + steps; step = parameters_.end_step) {
        const Stopwatch watch;
        parameters_.end_step = std::min(first_step + steps, step + pacer_.size());
        while (launch_once(log)) {
        }
        pacer_.record(parameters_.end_step - step, watch.seconds());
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
    if (parameters_.log_limit == 0) return false;
    log->resize(log->size() + count);
    device_.read(*firings_, std::span(*log).last(count));
    return count >= parameters_.log_limit;
}

std::vector<u64> DeviceEngine::event_totals(std::size_t count) {
    return device_.download<u64>(*totals_, count);
}

std::vector<u64> DeviceEngine::rule_totals() {
    std::vector<u64> totals(parameters_.rules);
    device_.read(*totals_, std::span(totals), parameters_.events);
    return totals;
}

u32 DeviceEngine::paint_slots(const Buffer& cells, u64 offset, Buffer& target) {
    const auto count = static_cast<u32>(compiled_.slot_of.size());
    device_.fill(*counter_, 0);
    paint_->launch(KernelDevice::shape_for(count), count, offset, i32{token}, slot_of_, cells, target,
                   counter_);
    return device_.download<u32>(*counter_, 1)[0];
}

}  // namespace triptych::circuit
