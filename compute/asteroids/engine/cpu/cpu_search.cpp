#include "compute/asteroids/engine/cpu/cpu_search.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "compute/asteroids/engine/collision/rounds.h"
#include "compute/asteroids/engine/cpu/foresight.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/asteroids/engine/cpu/cpu_search.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "compute/asteroids/engine/cpu/search_batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {
namespace {

/// Tests each body of the finest level against the half of its 27 cells that comes after it: five runs of
/// bodies, a vector each. A vector may run past its run; whatever it finds there gets the exact test too.
class FineSweep {
public:
    FineSweep(const Field& field, const Calendar& calendar)
        : field_(field), setup_(*field.setup), calendar_(calendar) {}

    void run(u32 begin, u32 end) {
        const u32 nx = setup_.cells[0];
        const u32 ny = setup_.cells[1];
        const u32 nz = setup_.cells[2];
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
        do {
            if (const u8 hit = near_lanes(spheres_of(field_, false), setup_, entry, first); hit != 0)
                [[unlikely]]
                note({index, first, hit});
            first += lanes;
        } while (first < end);
    }

    HWY_INLINE void note(Near near) {
        prefetch_body(field_.bodies[near.index]);
        prefetch_body(field_.bodies[near.first + LOWEST_BIT(near.lanes_hit)]);
        near_[near_count_++] = near;
        if (near_count_ == near_.size()) examine_near_pairs();
    }

    HWY_NOINLINE void examine_near_pairs() {
        for (const Near near : std::span(near_).first(near_count_)) {
            for (u32 rest = near.lanes_hit; rest != 0; rest &= rest - 1) {
                const u32 other = near.first + LOWEST_BIT(rest);
                if (other != near.index && other < setup_.bodies)
                    foresee_pair(field_, calendar_, near.index, other);
            }
        }
        near_count_ = 0;
    }

    const Field field_;
    const Setup setup_;
    const Calendar calendar_;
    std::array<Near, 64> near_{};
    std::size_t near_count_ = 0;
};

void fill_calendar(const Field& field, const Calendar& calendar, u32 begin, u32 end) {
    const Setup& setup = *field.setup;
    const u32 fine_end = field.starts[std::size_t{setup.cells[0]} * setup.cells[1] * setup.cells[2]];
    FineSweep(field, calendar).run(begin, std::min(end, fine_end));
    // The few larger bodies look for the many smaller ones, which spares those a search of every level.
    u32 levels = 1;
    SearchBatch batch(field, calendar, SEARCH_WAKE, 0);
    for (u32 index = std::max(begin, fine_end); index < std::min(end, field.starts[setup.buckets]); ++index) {
        while (levels < setup.levels && field.starts[field.levels[levels].first_bucket] <= index) ++levels;
        search_path(&field, &batch.start(index), &field.bodies[index], 0, levels, whole_job());
    }
    batch.finish();
    for (u32 index = begin; index < end; ++index) foresee_wall(field, calendar, index, 0);
}

void search_each(const Field& field, const Calendar& calendar, std::span<const u32> bodies, u32 purpose,
                 u32 round, bool are_poked) {
    SearchBatch batch(field, calendar, purpose, round);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const u32 later = bodies[std::min(i + 8, bodies.size() - 1)];  // the bodies lie far apart in memory
        prefetch_records(field, later);
        __builtin_prefetch(&field.choices[later]);
        __builtin_prefetch(&calendar.dates[later]);

        const u32 index = bodies[i];
        if (purpose == SEARCH_WAKE) {
            look_around(&field, &batch.start(index), &field.bodies[index], 0, whole_job());
        } else if (purpose != SEARCH_CHOOSE) {
            VectorSearch& search = batch.start(index);
            if (batch.list_dates(search)) continue;
            search.piece = {entry_at(&field, index), 0, 1, {}};
            search_grid(&field, &search, index + 1);
        } else if (are_poked || must_choose(&field, index, round)) {
            VectorSearch& search = batch.start(index);
            search.pokes = static_cast<u32>(!are_poked && round != 0);
            choose(&field, &search, whole_job());
        }
    }
    batch.finish();
}

void lay_trails(const Field& field, u32 searches) {
    field.counters[TRAIL_LENGTH] = field.counters[TRAIL_SCALE] = 0;
    if (!wants_trails(&field, searches)) return;
    measure_trails(&field, whole_job());
    plan_trails(&field);
    const std::span counts(TRAIL_COUNTS(&field), trail_cells(&field) + 2);
    std::ranges::fill(counts, 0);
    sort_trails(&field, whole_job(), false);
    std::exclusive_scan(counts.begin(), counts.end(), TRAIL_STARTS(&field), 0U);
    std::ranges::fill(counts, 0);
    sort_trails(&field, whole_job(), true);
    for (u32 seat = 0; seat < TRAIL_STARTS(&field)[trail_cells(&field)]; ++seat) {
        const Piece piece{
            {{}, TRAIL_BOUNDS(&field)[seat]}, TRAIL_FROM(&field)[seat], TRAIL_UNTIL(&field)[seat], {}};
        const Glide glide = glide_of(field.bodies[TRAIL_OWNERS(&field)[seat]], piece, *field.setup);
        for (std::size_t axis = 0; axis < 3; ++axis) glide_column(field, axis)[seat] = glide.velocity[axis];
        glide_column(field, 3)[seat] = glide.radius;
    }
}

u32 settle_each(const Field& shared_field, std::span<u32> bodies, u32 round) {
    u32 collisions = 0;
    u32 stayers = 0;
    Field field = shared_field;
    field.collisions = &collisions;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        __builtin_prefetch(&field.choices[bodies[std::min(i + 12, bodies.size() - 1)]]);
        if (const u32 later = bodies[std::min(i + 6, bodies.size() - 1)];
            field.choices[later].partner < FIRST_WALL) {
            prefetch_records(field, later);
            prefetch_records(field, field.choices[later].partner);
            __builtin_prefetch(&field.choices[field.choices[later].partner]);
            for (const u32 index : {later, field.choices[later].partner}) {
                __builtin_prefetch(&field.marks[field.ids[index]]);
                __builtin_prefetch(&field.bounds[index]);
                for (std::size_t axis = 0; axis < 3; ++axis)
                    __builtin_prefetch(&field.places[axis * field.setup->stride + index]);
            }
        }
        if (settle(&field, bodies[i], round)) bodies[stayers++] = bodies[i];
    }
    ATOMIC_ADD(shared_field.collisions, collisions);
    return stayers;
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage)
SearchPasses search_passes_here() {
    return {fill_calendar, lay_trails, search_each, settle_each};
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::asteroids {

HWY_EXPORT(search_passes_here);

SearchPasses best_search_passes() {
    return HWY_DYNAMIC_DISPATCH(search_passes_here)();
}

}  // namespace triptych::asteroids
#endif
