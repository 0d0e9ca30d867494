#include "compute/asteroids/cpu_passes.hpp"

#include <algorithm>
#include <array>

#include "compute/asteroids/rounds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/asteroids/cpu_passes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
/// A run of three cells seldom holds more than eight bodies.
constexpr hn::CappedTag<float, 8> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr u32 lanes = hn::MaxLanes(floats);

void locate(const Setup& shared_setup, const Attractor* attractors, const Level* levels, bool ends_step,
            std::span<Body> bodies, Entry* entries, u32* buckets) {
    const Setup setup = shared_setup;  // a copy cannot alias the bodies, and stays in registers
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (ends_step) end_step(&bodies[i], &setup, attractors);
        kick(&bodies[i], &setup, attractors);
        const Entry entry = entry_of(&bodies[i], &setup);
        entries[i] = entry;
        buckets[i] = bucket_of(entry, &setup, levels);
    }
}

/// Tests each body of the finest level against the half of its 27 cells that comes after it: five runs of
/// bodies, a vector each. A vector may run past its run; whatever it finds there gets the exact test too.
class FineSweep {
public:
    explicit FineSweep(const Field& field) : field_(field), setup_(*field.setup) {}

    void run(u32 begin, u32 end) {
        const auto [nx, ny, nz] = setup_.cells;
        for (u32 index = begin; index < end;) {
            const Entry first = entry_at(&field_, index);
            const u32 y = cell_on_axis(first.place[1], ny);
            const u32 z = cell_on_axis(first.place[2], nz);
            const u32 y_before = (y == 0 ? ny : y) - 1;
            const u32 y_after = y + 1 == ny ? 0 : y + 1;
            const u32 z_after = z + 1 == nz ? 0 : z + 1;
            const auto row = [&](u32 row_y, u32 row_z) {
                return field_.starts + std::size_t{row_z * setup_.cells[1] + row_y} * setup_.cells[0];
            };
            const std::array rows{row(y, z), row(y_after, z), row(y_before, z_after), row(y, z_after),
                                  row(y_after, z_after)};
            for (const u32 row_end = std::min(end, rows[0][nx]); index < row_end; ++index) sweep(index, rows);
        }
        examine_near_pairs();
    }

private:
    struct Near {
        u32 index;
        u32 first;
        u8 lanes_hit;
    };

    HWY_INLINE void sweep(u32 index, const std::array<const u32*, 5>& rows) {
        const Entry entry = entry_at(&field_, index);
        const u32 nx = setup_.cells[0];
        const u32 x = cell_on_axis(entry.place[0], nx);
        const u32 left = x == 0 ? 0 : x - 1;
        const u32 past = std::min(x + 2, nx);
        test_run(index, entry, index + 1, rows[0][past]);
#pragma GCC unroll 4
        for (std::size_t i = 1; i < rows.size(); ++i) test_run(index, entry, rows[i][left], rows[i][past]);
        if (x != 0 && x + 1 != nx) return;
        for (const u32* row : rows) {  // the cell across the seam
            if (x == 0) test_run(index, entry, row[nx - 1], row[nx]);
            if (x + 1 == nx) test_run(index, entry, row[0], row[1]);
        }
    }

    HWY_INLINE void test_run(u32 index, const Entry& entry, u32 first, u32 end) {
        const auto* places = reinterpret_cast<const i32*>(field_.places);
        do {
            auto squared = hn::Zero(floats);
#pragma GCC unroll 3
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const auto ticks = hn::Sub(hn::LoadU(integers, places + axis * setup_.stride + first),
                                           hn::Set(integers, static_cast<i32>(entry.place[axis])));
                const auto gap =
                    hn::Mul(hn::ConvertTo(floats, ticks), hn::Set(floats, setup_.units_per_tick[axis]));
                squared = hn::MulAdd(gap, gap, squared);
            }
            const auto limit =
                hn::Add(hn::LoadU(floats, field_.bounds + first), hn::Set(floats, entry.bound));
            std::array<u8, 8> hit{};
            hn::StoreMaskBits(floats, hn::Le(squared, hn::Mul(limit, limit)), hit.data());
            if (hit[0] != 0) [[unlikely]]
                note({index, first, hit[0]});
            first += lanes;
        } while (first < end);
    }

    HWY_INLINE void note(Near near) {
        near_[near_count_++] = near;
        if (near_count_ == near_.size()) examine_near_pairs();
    }

    HWY_NOINLINE void examine_near_pairs() {
        for (const Near near : std::span(near_).first(near_count_)) {
            Search search = start_search(&field_, SEARCH_WAKE, near.index, 0);
            for (u32 rest = near.lanes_hit; rest != 0; rest &= rest - 1) {
                const u32 other = near.first + LOWEST_BIT(rest);
                if (other != near.index && other < setup_.bodies) examine(&field_, &search, other);
            }
        }
        near_count_ = 0;
    }

    const Field field_;
    const Setup setup_;
    std::array<Near, 256> near_{};
    std::size_t near_count_ = 0;
};

void wake_contacts(const Field& field, u32 begin, u32 end) {
    const Setup& setup = *field.setup;
    const u32 fine_end = field.starts[std::size_t{setup.cells[0]} * setup.cells[1] * setup.cells[2]];
    FineSweep(field).run(begin, std::min(end, fine_end));
    // The few larger bodies look for the many smaller ones, which spares those a search of every level.
    for (u32 index = std::max(begin, fine_end); index < end; ++index) {
        Search search = start_search(&field, SEARCH_WAKE, index, 0);
        for (u32 level = 0; level < setup.levels && field.starts[field.levels[level].first_bucket] <= index;
             ++level) {
            search_level(&field, &search, level, 0);
        }
    }
    for (u32 index = begin; index < end && setup.boundary == BOUNDARY_WALLS; ++index)
        wake_at_wall(&field, index);
}

void choose_each(const Field& field, std::span<const u32> bodies, u32 round) {
    for (const u32 index : bodies) choose(&field, index, round);
}

void settle_each(const Field& field, std::span<const u32> bodies, u32 round) {
    for (const u32 index : bodies) settle(&field, index, round);
}

}  // namespace

CpuPasses passes_here() {
    return {locate, wake_contacts, choose_each, settle_each};
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::asteroids {

HWY_EXPORT(passes_here);

CpuPasses best_cpu_passes() {
    return HWY_DYNAMIC_DISPATCH(passes_here)();
}

}  // namespace triptych::asteroids
#endif
