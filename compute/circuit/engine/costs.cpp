#include "compute/circuit/engine/costs.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "compute/circuit/engine/reachability.hpp"

namespace triptych::circuit {
namespace {

constexpr u32 warp_size = 32;
constexpr double impossible = std::numeric_limits<double>::infinity();

/// How often two rules at their sites write the same cell. The sliced engine keeps a table of such pairs.
double conflict_pairs(const CompiledCircuit& compiled) {
    std::vector<u32> writers(compiled.initial.size());
    double pairs = 0;
    for (std::size_t index = 0; index < compiled.sites.size(); ++index) {
        const Site& site = compiled.sites[index];
        for_each_bit(compiled.site_rules[index], [&](u32 bit) {
            const Writes& writes = compiled.writes[site.bank * BANK_SIZE + bit];
            for (const auto neighbour : std::span(writes.neighbours).first(writes.count)) {
                if (site.slots[neighbour] != OUTSIDE) pairs += writers[site.slots[neighbour]]++;
            }
        });
    }
    return pairs;
}

/// Estimates how many sites match in a step: as many as at the start, but at least one in a hundred.
double activity_of(const CompiledCircuit& compiled) {
    return std::max(static_cast<double>(initial_activity(compiled)),
                    0.01 * static_cast<double>(compiled.sites.size()));
}

/// The instructions of a step: by all warps, and along the longest serial chain.
struct Instructions {
    double total = impossible;
    double chain = impossible;

    /// A multiprocessor issues about one instruction a cycle, and each instruction of a chain waits some
    /// cycles for the one before.
    [[nodiscard]] double cycles(const DeviceInfo& device) const {
        return total / device.compute_units + (device.is_gpu ? 7 : 1) * chain;
    }
};

/// Estimates for one step. Times were measured, and instructions counted in PTX under simulation.
class CostModel {
public:
    CostModel(const CompiledCircuit& compiled, const Trials& trials)
        : compiled_(compiled), trials_(trials), activity_(activity_of(compiled)) {
        for (const u32 rules : compiled.site_rules) moves_ += std::popcount(rules);
        // The table of conflicts must not be too large, and their number grows with the square of a cell's
        // rules.
        if (compiled.varies_by_trial || moves_ > 4e6) return;
        conflicts_per_move_ = conflict_pairs(compiled) / std::max(moves_, 1.0);
        can_slice_ = conflicts_per_move_ <= 128;
    }

    [[nodiscard]] double sparse_seconds(unsigned workers) const {
        return std::ceil(static_cast<double>(trials_.count) / workers) * (150 + 20 * activity_) * 1e-9;
    }

    [[nodiscard]] double sliced_seconds(unsigned workers) const {
        if (!can_slice_) return impossible;
        const double blocks = std::ceil(bitslice_count(trials_) *
                                        (double{BITSLICE_TRIALS} / static_cast<double>(sliced_width())));
        return std::ceil(blocks / workers) * (600 + (moves_ < 5000 ? 12 : 32) * moves_) * 1e-9;
    }

    [[nodiscard]] Instructions of_trial_kernel(const DeviceInfo& device) const {
        const double warps = std::ceil(trial_group_size(device, compiled_) / double{warp_size});
        const double chain = 600 + (device.is_gpu ? 100 : 1000) * activity_ / warps;
        return {trials_.count * warps * chain, chain};
    }

    [[nodiscard]] Instructions of_sliced_kernel(const DeviceInfo& device) const {
        // Its planes must fit in the memory that is allowed for the other kernel's matches.
        const bool fits = compiled_.states.items.size() / 8 <= 128 + sizeof(u32) * compiled_.sites.size() &&
                          conflicts_per_move_ * moves_ <= 3e7;
        const bool has_long_loops =
            static_cast<double>(compiled_.states.items.size()) + moves_ * (1 + conflicts_per_move_) > 1e5;
        if (!can_slice_ || !fits || (device.cuts_loops && has_long_loops)) return {};
        const SlicedGroup group =
            sliced_group(device, static_cast<std::size_t>(moves_), bitslice_count(trials_));
        const double warps = std::ceil(group.bitslices * group.workers / double{warp_size}) *
                             std::ceil(static_cast<double>(bitslice_count(trials_)) / group.bitslices);
        // The more moves a warp has at once, the more paths its lanes take.
        const double per_move =
            (130 + 18 * conflicts_per_move_) * (device.is_gpu ? 1 + 0.6 / std::sqrt(group.bitslices) : 0.6);
        return {warps * (150 + moves_ / group.workers * per_move),
                300 + std::ceil(moves_ / group.workers) * per_move};
    }

private:
    const CompiledCircuit& compiled_;
    Trials trials_;
    double activity_;
    double moves_ = 0;
    double conflicts_per_move_ = 0;  // an upper bound on the mean number of conflicts of a move
    bool can_slice_ = false;
};

}  // namespace

u32 bitslice_count(const Trials& trials) {
    return static_cast<u32>((trials.first % BITSLICE_TRIALS + trials.count + BITSLICE_TRIALS - 1) /
                            BITSLICE_TRIALS);
}

unsigned trial_group_size(const DeviceInfo& device, const CompiledCircuit& compiled) {
    if (device.cuts_loops) return compiled.sites.size() > 2048 ? MAX_GROUP_SIZE : warp_size;
    // A processor runs a group's work-items one after another, so more than one only adds barriers.
    if (!device.is_gpu) return 1;
    const std::size_t busy = std::max(initial_activity(compiled), compiled.sites.size() / 32);
    return static_cast<unsigned>(std::clamp<std::size_t>(std::bit_ceil(busy), warp_size, MAX_GROUP_SIZE));
}

SlicedGroup sliced_group(const DeviceInfo& device, std::size_t moves, u32 bitslices) {
    if (device.cuts_loops) return {1, moves > 2048 ? MAX_GROUP_SIZE : warp_size};
    if (!device.is_gpu) return {};
    // Enough workers to fill the device, if there are moves for them. With fewer than 8, the planes of a
    // multiprocessor's bitslices would outgrow its cache.
    const std::size_t filling = std::bit_ceil(std::size_t{device.compute_units} * 1024 / bitslices);
    const auto workers = static_cast<u32>(
        std::clamp<std::size_t>(std::min(filling, std::bit_floor(moves)), 8, MAX_GROUP_SIZE));
    return {std::min(MAX_GROUP_SIZE / workers, std::bit_ceil(bitslices)), workers};
}

bool slicing_pays(const DeviceInfo& device, const CompiledCircuit& compiled, const Trials& trials) {
    const CostModel costs(compiled, trials);
    if (device.kind == DeviceKind::cpu)
        return costs.sliced_seconds(device.compute_units) < costs.sparse_seconds(device.compute_units);
    return costs.of_sliced_kernel(device).cycles(device) < costs.of_trial_kernel(device).cycles(device);
}

StepCost estimate_step(const CompiledCircuit& compiled, const Trials& trials, unsigned cpu_workers) {
    const DeviceInfo gpu{.kind = DeviceKind::cuda, .is_gpu = true, .compute_units = 24};
    const CostModel costs(compiled, trials);
    const Instructions best =
        std::min({costs.of_trial_kernel(gpu), costs.of_sliced_kernel(gpu)},
                 [&](const Instructions& a, const Instructions& b) { return a.cycles(gpu) < b.cycles(gpu); });
    return {std::min(costs.sparse_seconds(cpu_workers), costs.sliced_seconds(cpu_workers)), best.total,
            best.chain};
}

}  // namespace triptych::circuit
