// The cpu engine's note of which bodies may have a contact in which step, until it next sorts the grid.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "compute/asteroids/engine/tolerances.h"
#include "compute/asteroids/model/records.h"

namespace triptych::asteroids {

/// The bodies that one body may meet before the next sort, each as 1 + its index, and then zeros.
struct CandidatePartners {
    static constexpr u32 too_many = NOBODY;  ///< in the last slot, if they do not fit

    std::array<u32, 4> partners;

    void add(u32 index) {
        for (u32& partner : partners) {
            u32 found = 0;
            if (std::atomic_ref(partner).compare_exchange_strong(found, index + 1,
                                                                 std::memory_order_relaxed) ||
                found == index + 1)
                return;
        }
        std::atomic_ref(partners.back()).store(too_many, std::memory_order_relaxed);
    }
    [[nodiscard]] u32 at(std::size_t slot) {
        return std::atomic_ref(partners[slot]).load(std::memory_order_relaxed);
    }
};

/// A row of bits for each step until the next sort: the bodies that may have a contact in it. Any thread may
/// note one.
struct ContactSchedule {
    u64* rows;  ///< from the present step's on
    std::size_t row_words;
    u32 steps;  ///< how many are left, with the present one
    double inverse_dt;
    CandidatePartners* candidates;  ///< for each body

    /// Notes a contact at `time` from the present step's start. It goes into the step `least_delay` from now
    /// or a later one. For a wall, `b` is `a`.
    void note(u32 a, u32 b, double time, u32 least_delay) const {
        // A contact at the very start of a step may be found at the end of the one before.
        const double delay = std::max<double>(time * inverse_dt - SCHEDULE_MARGIN, least_delay);
        if (!(delay < steps)) return;
        u64* row = rows + static_cast<std::size_t>(delay) * row_words;
        for (const u32 index : {a, b})
            std::atomic_ref(row[index / 64]).fetch_or(u64{1} << index % 64, std::memory_order_relaxed);
        if (a == b) return;
        candidates[a].add(b);
        candidates[b].add(a);
    }
};

}  // namespace triptych::asteroids
