#include "compute/circuit/engine/cpu/host_engine.hpp"

namespace triptych::circuit {

HostEngine::HostEngine(CpuDevice& device, const CompiledCircuit& compiled, const Trials& trials)
    : device_(device), compiled_(compiled), trials_(trials), tallies_(device.workers()) {
    for (Tally& tally : tallies_)
        tally.totals.resize(compiled.triggers.size() + compiled.writes.size() + 8);  // a cache line apart
}

void HostEngine::advance(const Dynamics& dynamics, u64 first_step, u64 steps, std::vector<Firing>* log) {
    const StepRange range{dynamics, compiled_.thresholds(dynamics, trials_.first), first_step,
                          first_step + steps};
    for (Tally& tally : tallies_) tally.keeps_firings = log != nullptr;
    const std::size_t grain = 1 + unit_count() / (std::size_t{16} * device_.workers());
    device_.parallel_for(unit_count(), grain, [&](std::size_t begin, std::size_t end, unsigned worker) {
        for (std::size_t unit = begin; unit < end; ++unit)
            advance_unit(unit, range, worker, tallies_[worker]);
    });
    if (log == nullptr) return;
    for (Tally& tally : tallies_) {
        log->insert(log->end(), tally.firings.begin(), tally.firings.end());
        tally.firings.clear();
    }
}

std::vector<i8> HostEngine::save() {
    const std::size_t size = compiled_.initial.size();
    std::vector<i8> slots(size * trials_.count);
    for (u32 trial = 0; trial < trials_.count; ++trial)
        read_trial(trial, std::span(slots).subspan(trial * size, size));
    return slots;
}

std::vector<u64> HostEngine::event_totals(std::size_t count) {
    std::vector<u64> totals(count);
    for (const Tally& tally : tallies_) {
        for (std::size_t event = 0; event < count; ++event) totals[event] += tally.totals[event];
    }
    return totals;
}

std::vector<u64> HostEngine::rule_totals() {
    const std::vector<u64> all = event_totals(compiled_.triggers.size() + compiled_.writes.size());
    return {all.begin() + std::ssize(compiled_.triggers), all.end()};
}

u32 HostEngine::paint(u32 trial, Buffer& target) {
    std::vector<i8> slots(compiled_.initial.size());
    read_trial(trial, slots);
    compiled_.expand(slots, CpuDevice::view<i8>(target));
    // Counted from the slots, because reading OpenGL's mapped memory can be very slow.
    return static_cast<u32>(
        std::ranges::count_if(compiled_.slot_of, [&](u32 slot) { return slots[slot] == token; }));
}

}  // namespace triptych::circuit
