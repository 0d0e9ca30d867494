#include "compute/asteroids/engine/cpu/cpu_soft.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "compute/asteroids/engine/soft/substep.h"

namespace triptych::asteroids {
namespace {

/// The fewest bodies that are worth a thread of their own in one substep.
constexpr std::size_t least_grains = 512;

}  // namespace

SoftBuffers CpuSoft::view(const SoftSetup& soft) {
    return {&soft,           grains_.data(), links_,          contacts_.data(),
            earlier_.data(), ranges_.data(), counters_.data()};
}

void CpuSoft::write_list(const std::vector<SoftContact>& contacts, const std::vector<ContactRange>& ranges) {
    earlier_ = contacts;
    ranges_ = ranges;
}

Triple CpuSoft::typical_velocity() {
    return median_velocity([&](u32 index) { return tables_.bodies_in(index, index + 1)[0]; }, setup_.bodies);
}

void CpuSoft::note_demands(const Demands& demands) {
    for (u32 kind = 0; kind < DEMAND_KINDS; ++kind) {
        const std::atomic_ref largest(counters_[SOFT_DEMAND(kind)]);
        const auto bits = std::bit_cast<u32>(demands.of[kind]);
        for (u32 known = largest.load(); known < bits && !largest.compare_exchange_weak(known, bits);) {
        }
    }
}

SoftCounters CpuSoft::list(const SoftSetup& soft) {
    std::ranges::fill(counters_, 0);
    grains_.resize(setup_.bodies);
    if (contacts_.size() < soft.capacity) {
        contacts_ = std::vector<SoftContact>();  // before the larger one takes its room
        contacts_.resize(soft.capacity);
    }
    own_links_.resize(setup_.bodies <= few_soft_bodies ? setup_.bodies : 0);
    links_ = own_links_.empty() ? tables_.borrow_scratch<GrainLinks>() : own_links_.data();
    const StepBuffers buffers = tables_.view(setup_);
    const SoftBuffers soft_buffers = view(soft);
    tables_.for_each_slice(
        [&](u32 begin, u32 end) {
            Demands largest{};
            for (u32 index = begin; index < end; ++index)
                keep_larger(&largest, list_contacts_of(index, &buffers, &soft_buffers));
            note_demands(largest);
        },
        least_grains);
    return counters_;
}

void CpuSoft::run_pass(const SoftSetup& soft, u32 pass, bool logs) {
    const SoftBuffers soft_buffers = view(soft);
    const u32 kind = kind_of_pass(pass, &soft_buffers);
    if (kind != 0) counters_[SOFT_PASS(pass + 1)] = NO_PASS;
    if (kind == NO_PASS) return;
    if (logs && pass == 0) events_.resize(most_events(counters_[SOFT_LISTED], soft));
    Setup setup = setup_;
    setup.event_capacity = logs ? static_cast<u32>(events_.size()) : 0;
    const StepBuffers buffers = tables_.view(setup, events_.data());

    const std::size_t parts = tables_.workers() == 1 ? 1 : 2 * std::size_t{tables_.workers()};
    const std::size_t grain = std::max(least_grains, setup_.bodies / parts + 1);
    foreign_.resize(setup_.bodies / grain + 1);
    tables_.for_each_slice(
        [&](u32 begin, u32 end) {
            u32 collisions = 0;
            StepBuffers own = buffers;
            own.collisions = &collisions;
            passes_.press(own, soft_buffers, pass, begin, end, foreign_[begin / grain]);
            ATOMIC_ADD(&counters_[SOFT_COLLISIONS], collisions);
        },
        grain);
    for (std::vector<ForeignSums>& list : foreign_) {
        for (const auto& [index, sums] : list) {
            for (int word = 0; word < SUM_WORDS; ++word) links_[index].sums.words[word] += sums.words[word];
        }
        list.clear();
    }
    tables_.for_each_slice([&](u32 begin, u32 end) { passes_.move(buffers, soft_buffers, pass, begin, end); },
                           std::max(grain, CpuBuffers::body_grain / 2));
}

SoftCounters CpuSoft::close(const SoftSetup& soft, std::vector<Event>* log) {
    const StepBuffers buffers = tables_.view(setup_);
    const SoftBuffers soft_buffers = view(soft);
    const double elapsed = substeps_taken(counters_.data(), soft.substeps) * soft.substep;
    tables_.for_each_slice(
        [&](u32 begin, u32 end) {
            Demands largest{};
            for (u32 index = begin; index < end; ++index)
                largest.of[DEMAND_SPEED] =
                    std::max(largest.of[DEMAND_SPEED], close_grain(index, elapsed, &buffers, &soft_buffers));
            note_demands(largest);
        },
        2 * least_grains);
    std::swap(contacts_, earlier_);
    if (log != nullptr)
        log->insert(log->end(), events_.begin(), events_.begin() + counters_[SOFT_COLLISIONS]);
    return counters_;
}

}  // namespace triptych::asteroids
