#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "compute/asteroids/model/records.h"

namespace triptych::asteroids {

/// The bodies that one may meet while the sort is kept, each as 1 + its index, and then zeros.
struct Dates {
    static constexpr u32 too_many = NOBODY;  ///< in the last place, if they do not fit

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
    [[nodiscard]] u32 at(std::size_t place) {
        return std::atomic_ref(partners[place]).load(std::memory_order_relaxed);
    }
};

/// For each of the steps for which the cpu engine keeps its sort, the bodies that may have a contact in it: a
/// row of bits. Any thread may note one.
struct Calendar {
    u64* rows;  ///< from the present step's on
    std::size_t row_words;
    u32 steps;  ///< that are left, with the present one
    double inverse_dt;
    Dates* dates;  ///< for each body

    /// `time` counts from the present step's start. It goes into the step `least_wait` from now or a later
    /// one. For a wall, `b` is `a`.
    void note(u32 a, u32 b, double time, u32 least_wait) const {
        // A contact at the very start of a step may be found at the end of the one before.
        const double wait = std::max<double>(time * inverse_dt - 1e-3, least_wait);
        if (!(wait < steps)) return;
        u64* row = rows + static_cast<std::size_t>(wait) * row_words;
        for (const u32 index : {a, b})
            std::atomic_ref(row[index / 64]).fetch_or(u64{1} << index % 64, std::memory_order_relaxed);
        if (a == b) return;
        dates[a].add(b);
        dates[b].add(a);
    }
};

}  // namespace triptych::asteroids
