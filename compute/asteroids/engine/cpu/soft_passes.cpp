#include "compute/asteroids/engine/cpu/soft_passes.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "compute/asteroids/engine/soft/substep.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/asteroids/engine/cpu/soft_passes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "compute/asteroids/engine/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {
namespace {

#define LANES_FUNCTION HWY_NOINLINE
#include "compute/asteroids/engine/soft/contact_law.h"
#undef LANES_FUNCTION

static_assert(offsetof(asteroids::Pressing, age) == AT_AGE * sizeof(double) &&
              offsetof(asteroids::Pressing, other) == AT_OTHER * sizeof(double));

/// Collects the contacts that touch, one in each lane, and presses them together.
class ContactBatch {
public:
    ContactBatch(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, u32 begin, u32 end,
                 std::vector<ForeignSums>& foreign)
        : buffers_(buffers), soft_(soft), pass_(pass), begin_(begin), end_(end), foreign_(foreign) {}

    HWY_INLINE void add(SoftContact& contact, u32 index, const Body& body) {
        if (!load_pressing(numbers() + count_, lane_count, &contact, index, &body, &buffers_, &soft_)) return;
        entries_[count_] = {&contact, index};
        if (++count_ == lane_count) finish();
    }

    HWY_NOINLINE void finish() {
        if (count_ == 0) return;
        press(&pressing_, pass_, soft_.setup);
        for (std::size_t lane = 0; lane < count_; ++lane) {
            const auto [contact, index] = entries_[lane];
            const double* own = numbers() + lane;
            store_pressing(own, lane_count, contact, index, pass_, &buffers_, soft_.setup);
            add_to(soft_.links[index].sums, own + AT_OWN * lane_count);
            if (contact->partner - begin_ < end_ - begin_) {
                add_to(soft_.links[contact->partner].sums, own + AT_OTHER * lane_count);
            } else if (contact->partner < FIRST_WALL) {
                foreign_.push_back({contact->partner, {}});
                add_to(foreign_.back().sums, own + AT_OTHER * lane_count);
            }
        }
        count_ = 0;
    }

private:
    double* numbers() { return reinterpret_cast<double*>(&pressing_); }

    HWY_INLINE static void add_to(ContactSums& sums, const double* more) {
        for (std::size_t word = 0; word < SUM_WORDS; ++word)
            sums.words[word] += static_cast<i64>(more[word * lane_count]);
    }

    Pressing pressing_{};
    std::array<std::pair<SoftContact*, u32>, lane_count> entries_{};
    std::size_t count_ = 0;
    const StepBuffers buffers_;
    const SoftBuffers soft_;
    const u32 pass_, begin_, end_;
    std::vector<ForeignSums>& foreign_;
};

void press_range(const StepBuffers& buffers, const SoftBuffers& soft, u32 pass, u32 begin, u32 end,
                 std::vector<ForeignSums>& foreign) {
    const u32 last_listed = soft.counters[SOFT_LISTED] - 1;
    ContactBatch batch(buffers, soft, pass, begin, end, foreign);
    for (u32 index = begin; index < end; ++index) {
        const ContactRange range = soft.links[index].own;
        const Body body = buffers.bodies[index];
        for (u32 at = range.first; at < range.first + range.count; ++at) {
            // The next bodies' contacts nearly always follow these.
            if (const u32 later = soft.contacts[std::min(at + 12, last_listed)].partner; later < FIRST_WALL) {
                __builtin_prefetch(&buffers.bodies[later].position);
                __builtin_prefetch(&buffers.bodies[later].mass);
                __builtin_prefetch(&soft.grains[later]);
                __builtin_prefetch(&soft.links[later]);
            }
            batch.add(soft.contacts[at], index, body);
        }
    }
    batch.finish();
}

void move_range(const StepBuffers& shared_buffers, const SoftBuffers& shared_soft, u32 pass, u32 begin,
                u32 end) {
    // Copies cannot alias the bodies, and stay in registers.
    const Setup setup = *shared_buffers.setup;
    const SoftSetup soft_setup = *shared_soft.setup;
    StepBuffers buffers = shared_buffers;
    SoftBuffers soft = shared_soft;
    buffers.setup = &setup;
    soft.setup = &soft_setup;
    const bool is_last = kind_of_pass(pass, &soft) == LAST_PASS;
    for (u32 index = begin; index < end; ++index) move_grain(index, pass, is_last, &buffers, &soft);
}

SoftPasses soft_passes_here() {
    return {press_range, move_range};
}

}  // namespace
}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::asteroids {

HWY_EXPORT(soft_passes_here);

SoftPasses best_soft_passes() {
    return HWY_DYNAMIC_DISPATCH(soft_passes_here)();
}

}  // namespace triptych::asteroids
#endif
