#include "compute/asteroids/engine/cpu/cpu_soft.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "compute/asteroids/engine/setup.hpp"
#include "compute/asteroids/engine/soft/substep.h"

namespace triptych::asteroids {
namespace {

/// The fewest bodies that are worth a thread of their own in one substep.
constexpr std::size_t least_grains = 512;

}  // namespace

template <typename Visit>
void CpuSoft::for_each_part(const SoftSetup& soft, Visit visit) {
    tables_.for_each_range(parts_.size(), 1, [&](u32 number, u32 /*end*/) {
        SoftPart& part = parts_[number];
        visit(part, SoftBuffers{&soft, grains_, links_, part.contacts.data(), kept_.get(), ranges_.data(),
                                counters_.data()});
    });
}

std::vector<OwnedContact> CpuSoft::read_histories() {
    // The copy takes the room of the tables that each list makes anew.
    parts_.clear();

    return with_owners({kept_.get(), counters_[SOFT_KEPT]}, ranges_);
}

void CpuSoft::write_histories(const std::vector<SoftContact>& kept, const std::vector<ContactRange>& ranges) {
    kept_ = std::make_unique_for_overwrite<SoftContact[]>(room_to_keep_ = kept.size());
    std::ranges::copy(kept, kept_.get());
    counters_[SOFT_KEPT] = static_cast<u32>(kept.size());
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
    grains_ = tables_.borrow_candidates<Grain>();
    own_links_.resize(setup_.bodies <= few_soft_bodies ? setup_.bodies : 0);
    links_ = own_links_.empty() ? tables_.borrow_scratch<GrainLinks>() : own_links_.data();
    const StepBuffers buffers = tables_.view(setup_);
    const std::size_t most_parts = tables_.workers() == 1 ? 1 : 2 * std::size_t{tables_.workers()};
    parts_.resize(std::clamp<std::size_t>(setup_.bodies / least_grains, 1, most_parts));
    for (std::size_t number = 0; number < parts_.size(); ++number) {
        parts_[number].begin = static_cast<u32>(setup_.bodies * number / parts_.size());
        parts_[number].end = static_cast<u32>(setup_.bodies * (number + 1) / parts_.size());
    }
    for_each_part(soft, [&](SoftPart& part, const SoftBuffers& own) {
        note_demands(passes_.list(buffers, own, part));
    });
    for (const SoftPart& part : parts_) counters_[SOFT_LISTED] += part.listed;
    return counters_;
}

void CpuSoft::run_pass(const SoftSetup& soft, u32 pass, bool logs) {
    const u32 kind = kind_of_pass(pass, counters_.data(), soft.substeps);
    if (kind != 0) counters_[SOFT_PASS(pass + 1)] = NO_PASS;
    if (kind == NO_PASS) return;
    if (logs && pass == 0) events_.resize(most_events(counters_[SOFT_LISTED], soft));
    Setup setup = with_step(setup_, soft.substep);
    setup.event_capacity = logs ? static_cast<u32>(events_.size()) : 0;
    const StepBuffers buffers = tables_.view(setup, events_.data());

    for_each_part(soft, [&](SoftPart& part, const SoftBuffers& own) {
        u32 collisions = 0;
        StepBuffers counting = buffers;
        counting.collisions = &collisions;
        passes_.press(counting, own, pass, part);
        ATOMIC_ADD(&counters_[SOFT_COLLISIONS], collisions);
    });
    for (SoftPart& part : parts_) {
        for (const auto& [sums, index] : part.foreign) {
            for (int word = 0; word < SUM_WORDS; ++word) links_[index].sums.words[word] += sums.words[word];
        }
        part.foreign.clear();
    }
    for_each_part(soft, [&](const SoftPart& part, const SoftBuffers& own) {
        passes_.move(buffers, own, pass, kind == LAST_PASS, part);
    });
}

SoftCounters CpuSoft::close(const SoftSetup& soft, std::vector<Event>* log) {
    if (room_to_keep_ < counters_[SOFT_LISTED]) {
        kept_.reset();
        kept_ = std::make_unique_for_overwrite<SoftContact[]>(room_to_keep_ =
                                                                  std::size_t{2} * counters_[SOFT_LISTED]);
    }
    const StepBuffers buffers = tables_.view(setup_);
    for_each_part(soft, [&](const SoftPart& part, const SoftBuffers& own) {
        note_demands(passes_.close(buffers, own, part));
    });
    if (log != nullptr)
        log->insert(log->end(), events_.begin(), events_.begin() + counters_[SOFT_COLLISIONS]);
    return counters_;
}

}  // namespace triptych::asteroids
