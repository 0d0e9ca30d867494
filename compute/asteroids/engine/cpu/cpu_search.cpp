#include "compute/asteroids/engine/cpu/cpu_search.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "compute/asteroids/engine/collision/rounds.h"
#include "compute/asteroids/engine/cpu/contact_prediction.hpp"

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
    FineSweep(const StepBuffers& buffers, const ContactSchedule& schedule)
        : buffers_(buffers), setup_(*buffers.setup), schedule_(schedule) {}

    void run(u32 begin, u32 end) {
        const u32 nx = setup_.cells[0];
        const u32 ny = setup_.cells[1];
        const u32 nz = setup_.cells[2];
        for (u32 index = begin; index < end;) {
            const BoundingSphere first = sphere_at(&buffers_, index);
            const u32 y = cell_on_axis(first.centre[1], ny);
            const u32 z = cell_on_axis(first.centre[2], nz);
            const u32 y_before = (y == 0 ? ny : y) - 1;
            const u32 y_after = y + 1 == ny ? 0 : y + 1;
            const u32 z_after = z + 1 == nz ? 0 : z + 1;
            const auto row = [&](u32 row_y, u32 row_z) {
                return buffers_.starts + std::size_t{row_z * setup_.cells[1] + row_y} * setup_.cells[0];
            };
            const std::array rows{row(y, z), row(y_after, z), row(y_before, z_after), row(y, z_after),
                                  row(y_after, z_after)};
            for (const u32 row_end = std::min(end, rows[0][nx]); index < row_end; ++index) sweep(index, rows);
        }
        examine_near_pairs();
    }

private:
    struct NearLanes {
        u32 index;
        u32 first;
        u8 lanes_hit;
    };

    HWY_INLINE void sweep(u32 index, const std::array<const u32*, 5>& rows) {
        const BoundingSphere sphere = sphere_at(&buffers_, index);
        const u32 nx = setup_.cells[0];
        const u32 x = cell_on_axis(sphere.centre[0], nx);
        const u32 left = x == 0 ? 0 : x - 1;
        const u32 past = std::min(x + 2, nx);
        test_run(index, sphere, index + 1, rows[0][past]);
#pragma GCC unroll 4
        for (std::size_t i = 1; i < rows.size(); ++i) test_run(index, sphere, rows[i][left], rows[i][past]);
        if (x != 0 && x + 1 != nx) return;
        for (const u32* row : rows) {  // the cell across the seam
            if (x == 0) test_run(index, sphere, row[nx - 1], row[nx]);
            if (x + 1 == nx) test_run(index, sphere, row[0], row[1]);
        }
    }

    HWY_INLINE void test_run(u32 index, const BoundingSphere& sphere, u32 first, u32 end) {
        do {
            if (const u8 hit = near_lanes(spheres_of(buffers_, false), setup_, sphere, first); hit != 0)
                [[unlikely]]
                note({index, first, hit});
            first += lanes;
        } while (first < end);
    }

    HWY_INLINE void note(NearLanes near) {
        prefetch_body(buffers_.bodies[near.index]);
        prefetch_body(buffers_.bodies[near.first + LOWEST_BIT(near.lanes_hit)]);
        near_[near_count_++] = near;
        if (near_count_ == near_.size()) examine_near_pairs();
    }

    HWY_NOINLINE void examine_near_pairs() {
        for (const NearLanes near : std::span(near_).first(near_count_)) {
            for (u32 rest = near.lanes_hit; rest != 0; rest &= rest - 1) {
                const u32 other = near.first + LOWEST_BIT(rest);
                if (other != near.index && other < setup_.bodies)
                    schedule_pair(buffers_, schedule_, near.index, other);
            }
        }
        near_count_ = 0;
    }

    const StepBuffers buffers_;
    const Setup setup_;
    const ContactSchedule schedule_;
    std::array<NearLanes, 64> near_{};
    std::size_t near_count_ = 0;
};

void fill_schedule(const StepBuffers& buffers, const ContactSchedule& schedule, u32 begin, u32 end) {
    const Setup& setup = *buffers.setup;
    const u32 fine_end = buffers.starts[std::size_t{setup.cells[0]} * setup.cells[1] * setup.cells[2]];
    FineSweep(buffers, schedule).run(begin, std::min(end, fine_end));
    // The few larger bodies look for the many smaller ones, which spares those a search of every level.
    u32 levels = 1;
    SearchBatch batch(buffers, schedule, SEARCH_ACTIVATE, 0);
    for (u32 index = std::max(begin, fine_end); index < std::min(end, buffers.starts[setup.buckets]);
         ++index) {
        while (levels < setup.levels && buffers.starts[buffers.levels[levels].first_bucket] <= index)
            ++levels;
        search_path(&buffers, &batch.start(index), &buffers.bodies[index], 0, levels, all_work());
    }
    batch.finish();
    for (u32 index = begin; index < end; ++index) schedule_wall(buffers, schedule, index, 0);
}

void search_each(const StepBuffers& buffers, const ContactSchedule& schedule, std::span<const u32> bodies,
                 u32 purpose, u32 round, bool are_rechecks) {
    SearchBatch batch(buffers, schedule, purpose, round);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const u32 later = bodies[std::min(i + 8, bodies.size() - 1)];  // the bodies lie far apart in memory
        prefetch_records(buffers, later);
        __builtin_prefetch(&buffers.contacts[later]);
        __builtin_prefetch(&schedule.candidates[later]);

        const u32 index = bodies[i];
        if (purpose == SEARCH_ACTIVATE) {
            search_neighbours(&buffers, &batch.start(index), &buffers.bodies[index], 0, all_work());
        } else if (purpose != SEARCH_CHOOSE) {
            VectorSearch& search = batch.start(index);
            if (batch.list_candidates(search)) continue;
            search.segment = {sphere_at(&buffers, index), 0, 1, {}};
            search_grid(&buffers, &search, index + 1);
        } else if (are_rechecks || must_choose(&buffers, index, round)) {
            VectorSearch& search = batch.start(index);
            search.requests_rechecks = static_cast<u32>(!are_rechecks && round != 0);
            choose_contact(&buffers, &search, all_work());
        }
    }
    batch.finish();
}

void build_segment_grid(const StepBuffers& buffers, u32 searches) {
    buffers.counters[OVERFLOW_LENGTH] = buffers.counters[SEGMENT_SCALE] = 0;
    if (!wants_segment_grid(&buffers, searches)) return;
    measure_overflow(&buffers, all_work());
    plan_segment_grid(&buffers);
    const std::span counts(SEGMENT_COUNTS(&buffers), segment_cells(&buffers) + 2);
    std::ranges::fill(counts, 0);
    sort_segments(&buffers, all_work(), false);
    std::exclusive_scan(counts.begin(), counts.end(), SEGMENT_STARTS(&buffers), 0U);
    std::ranges::fill(counts, 0);
    sort_segments(&buffers, all_work(), true);
    for (u32 destination = 0; destination < SEGMENT_STARTS(&buffers)[segment_cells(&buffers)];
         ++destination) {
        const PathSegment segment{{{}, SEGMENT_BOUNDS(&buffers)[destination]},
                                  SEGMENT_FROM(&buffers)[destination],
                                  SEGMENT_UNTIL(&buffers)[destination],
                                  {}};
        const SweptBody swept =
            swept_body_of(buffers.bodies[SEGMENT_OWNERS(&buffers)[destination]], segment, *buffers.setup);
        for (std::size_t axis = 0; axis < 3; ++axis)
            swept_column(buffers, axis)[destination] = swept.velocity[axis];
        swept_column(buffers, 3)[destination] = swept.radius;
    }
}

u32 resolve_each(const StepBuffers& shared_buffers, std::span<u32> bodies, u32 round) {
    u32 collisions = 0;
    u32 still_active = 0;
    StepBuffers buffers = shared_buffers;
    buffers.collisions = &collisions;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        __builtin_prefetch(&buffers.contacts[bodies[std::min(i + 12, bodies.size() - 1)]]);
        if (const u32 later = bodies[std::min(i + 6, bodies.size() - 1)];
            buffers.contacts[later].partner < FIRST_WALL) {
            prefetch_records(buffers, later);
            prefetch_records(buffers, buffers.contacts[later].partner);
            __builtin_prefetch(&buffers.contacts[buffers.contacts[later].partner]);
            for (const u32 index : {later, buffers.contacts[later].partner}) {
                __builtin_prefetch(&buffers.columns.mark[buffers.ids[index]]);
                __builtin_prefetch(&buffers.bounds[index]);
                for (std::size_t axis = 0; axis < 3; ++axis)
                    __builtin_prefetch(&buffers.centres[axis * buffers.setup->stride + index]);
            }
        }
        if (resolve_contact(&buffers, bodies[i], round)) bodies[still_active++] = bodies[i];
    }
    ATOMIC_ADD(shared_buffers.collisions, collisions);
    return still_active;
}

SearchPasses search_passes_here() {
    return {fill_schedule, build_segment_grid, search_each, resolve_each};
}

}  // namespace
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
