// The bodies that may take a whole interval in one step do so together. The others are moved to the front of
// the block, and go through its two halves in the same way. Those that may have an event walk alone.
#include "compute/asteroids/engine/cpu/orbit_block.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "compute/asteroids/engine/cpu/orbit_walk.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/asteroids/engine/cpu/orbit_block.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "compute/asteroids/engine/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {
namespace {

#define LANES_FUNCTION HWY_NOINLINE
#include "compute/asteroids/engine/orbits/kepler_step.h"
#undef LANES_FUNCTION

using OneOrbiter = asteroids::Orbiter;
static_assert(sizeof(Orbiter) == lane_count * sizeof(OneOrbiter));

/// The address of one of the numbers of one lane.
std::byte* number_of(Orbiter& group, std::size_t lane, std::size_t offset) {
    return reinterpret_cast<std::byte*>(&group) + offset * lane_count + lane * sizeof(double);
}

OneOrbiter lane_of(Orbiter& group, std::size_t lane) {
    OneOrbiter one;
    for (std::size_t offset = 0; offset < sizeof(one); offset += sizeof(double))
        std::memcpy(reinterpret_cast<std::byte*>(&one) + offset, number_of(group, lane, offset),
                    sizeof(double));
    return one;
}

void set_lane(Orbiter& group, std::size_t lane, const OneOrbiter& one) {
    for (std::size_t offset = 0; offset < sizeof(one); offset += sizeof(double))
        std::memcpy(number_of(group, lane, offset), reinterpret_cast<const std::byte*>(&one) + offset,
                    sizeof(double));
}

class Block {
public:
    Block(const OrbitJob& job, std::span<Body> bodies, const u32* ids, std::vector<OrbitEvent>& events)
        : job_(job), bodies_(bodies), ids_(ids), events_(events) {
        for (u32 index = 0; index < bodies.size(); ++index) {
            if (is_gone(&bodies[index])) continue;
            set(count_, orbiter_of(&bodies[index], ids[index], &job.setup, job.yarkovsky));
            slots_[count_++] = {index, 0};
        }
        for (std::size_t spare = count_; spare % lane_count != 0; ++spare) set(spare, get(0));
    }

    void follow() {
        for (const Leg& leg : job_.ephemeris.legs) {
            view_ = {&job_.setup, &leg, job_.ephemeris.perturbers.data() + leg.first_perturber};
            if (&leg == job_.ephemeris.legs.data() || leg.follows_collision != 0) {
                for (Orbiter& group : groups_of(count_)) find_gravity(&group, group.position, 0, &view_);
            }
            assess(count_, 0);
            cover(count_, 0, LEG_TICKS);
            if (std::exchange(has_slot_ahead_, false)) close_leg();
        }
        for (std::size_t slot = 0; slot < count_; ++slot) store(slot);
    }

private:
    struct Slot {
        u32 index;        ///< of its body
        u64 has_reached;  ///< the leg's end if the body has landed or gone in this leg, else 0
    };

    OneOrbiter get(std::size_t slot) { return lane_of(groups_[slot / lane_count], slot % lane_count); }
    void set(std::size_t slot, const OneOrbiter& one) {
        set_lane(groups_[slot / lane_count], slot % lane_count, one);
    }
    std::span<Orbiter> groups_of(std::size_t count) {
        return std::span(groups_).first((count + lane_count - 1) / lane_count);
    }

    double number(std::size_t slot, std::size_t offset) {
        double value = 0;
        std::memcpy(&value, number_of(groups_[slot / lane_count], slot % lane_count, offset), sizeof(value));
        return value;
    }

    void swap_slots(std::size_t one, std::size_t other) {
        if (one == other) return;
        const OneOrbiter kept = get(one);
        set(one, get(other));
        set(other, kept);
        std::swap(slots_[one], slots_[other]);
    }

    void store(std::size_t slot) {
        const OneOrbiter one = get(slot);
        store_orbiter(&one, &bodies_[slots_[slot].index]);
    }

    void assess(std::size_t count, u64 tick) {
        for (Orbiter& group : groups_of(count)) assess_orbiter(&group, tick, &view_);
    }

    /// Takes the first `count` slots, which are assessed at `tick`, through an interval.
    void cover(std::size_t count, u64 tick, u64 ticks) {
        if (job_.stop.stop_requested()) return;
        const double limit = urgency_limit(ticks);
        std::size_t urgent = 0;
        std::size_t apart = 0;  // the urgent ones, and after them those that have walked
        for (std::size_t slot = 0; slot < count; ++slot) {
            if (slot % lane_count == 0 && !has_slot_ahead_ && count > most_alone) {
                const Orbiter& group = groups_[slot / lane_count];
                if (all_lanes(group.urgency <= limit) && all_lanes(group.nearness <= 1)) {
                    slot += lane_count - 1;
                    continue;
                }
            }
            const bool is_urgent = !(number(slot, offsetof(OneOrbiter, urgency)) <= limit);
            const bool walks = count <= most_alone || slots_[slot].has_reached > tick ||
                               !(number(slot, offsetof(OneOrbiter, nearness)) <= 1) ||
                               (is_urgent && ticks == 2);
            if (walks) walk(slot, tick, tick + ticks);
            if (walks || is_urgent) swap_slots(slot, apart++);
            if (!walks && is_urgent) swap_slots(apart - 1, urgent++);
        }
        step_together(apart, count, tick, ticks);
        if (urgent == 0) return;
        cover(urgent, tick, ticks / 2);
        assess(urgent, tick + ticks / 2);
        cover(urgent, tick + ticks / 2, ticks / 2);
    }

    void step_together(std::size_t begin, std::size_t end, u64 tick, u64 ticks) {
        for (std::size_t first = begin / lane_count * lane_count; first < end && begin < end;
             first += lane_count) {
            Orbiter& group = groups_[first / lane_count];
            if (first >= begin && first + lane_count <= end) {
                step_orbiter(&group, tick, ticks, &view_);
                continue;
            }
            Orbiter copy = group;
            step_orbiter(&copy, tick, ticks, &view_);
            for (std::size_t slot = std::max(first, begin); slot < std::min(first + lane_count, end); ++slot)
                set(slot, lane_of(copy, slot - first));
        }
    }

    void walk(std::size_t slot, u64 tick, u64 end) {
        Slot& own = slots_[slot];
        if (own.has_reached >= end) return;
        OneOrbiter one = get(slot);
        own.has_reached =
            walk_alone(job_, view_, one, bodies_[own.index], ids_[own.index], tick, end, events_);
        set(slot, one);
        if (own.has_reached == end && !is_gone(&bodies_[own.index])) own.has_reached = 0;
        has_slot_ahead_ = has_slot_ahead_ || own.has_reached != 0;
    }

    /// Drops the bodies that are gone, and lets those that have landed go on.
    void close_leg() {
        for (std::size_t slot = count_; slot-- != 0;) {
            slots_[slot].has_reached = 0;
            if (!is_gone(&bodies_[slots_[slot].index])) continue;
            store(slot);
            swap_slots(slot, --count_);
        }
    }

    /// Up to this many bodies are quicker alone than in vectors.
    static constexpr std::size_t most_alone = 2;

    std::array<Orbiter, orbit_block_size / lane_count> groups_;
    std::array<Slot, orbit_block_size> slots_;
    std::size_t count_ = 0;
    bool has_slot_ahead_ = false;  // some body has landed or gone in this leg
    LegView view_{};
    const OrbitJob& job_;
    std::span<Body> bodies_;
    const u32* ids_;
    std::vector<OrbitEvent>& events_;
};

void follow_block_here(const OrbitJob& job, std::span<Body> bodies, const u32* ids,
                       std::vector<OrbitEvent>& events) {
    Block(job, bodies, ids, events).follow();
}

}  // namespace
}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::asteroids {

HWY_EXPORT(follow_block_here);

void follow_block(const OrbitJob& job, std::span<Body> bodies, const u32* ids,
                  std::vector<OrbitEvent>& events) {
    HWY_DYNAMIC_DISPATCH(follow_block_here)(job, bodies, ids, events);
}

}  // namespace triptych::asteroids
#endif
