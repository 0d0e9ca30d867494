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

#if HWY_TARGET <= HWY_AVX2
/// `end_step` and `entry_of` with a body's three axes in one vector. The fourth lane, radius or mass, rides
/// along.
class AxisVectors {
public:
    explicit AxisVectors(const Setup& setup)
        : setup_(setup),
          dt_(on_axes(std::array{setup.dt, setup.dt, setup.dt}.data())),
          box_min_(on_axes(setup.box_min)),
          box_size_(on_axes(setup.box_size)),
          origin_(on_axes(setup.origin)),
          inverse_period_(on_axes(setup.inverse_period)) {}

    /// For a body that no attractor pulls.
    HWY_INLINE void drift(Body& body) const {
        const Axes moved = position_of(body) + velocity_of(body) * dt_;
        const Axes offset = moved - box_min_;
        const Axes margin = hn::Set(axes, setup_.boundary == BOUNDARY_WALLS ? 2 * body.radius : 0);
        const auto is_clear = hn::And(offset >= margin, offset < box_size_ - margin);
        if (setup_.boundary == BOUNDARY_OPEN || hn::AllFalse(axes, hn::AndNot(is_clear, hn::FirstN(axes, 3))))
            [[likely]] {
            hn::StoreU(moved, axes, reinterpret_cast<double*>(&body));
        } else {
            end_step(&body, &setup_, nullptr);
        }
    }

    [[nodiscard]] HWY_INLINE Entry entry(const Body& body) const {
        const Axes half_path = velocity_of(body) * (dt_ * hn::Set(axes, 0.5));
        const Axes middle = position_of(body) + half_path;
        const Axes periods = (middle - origin_) * inverse_period_;
        // The conversion is signed, so it counts from the middle of the period.
        const Axes ticks =
            hn::Floor((periods - hn::Floor(periods)) * hn::Set(axes, 0x1p32)) - hn::Set(axes, 0x1p31);
        const hn::Rebind<i32, decltype(axes)> words;
        Entry entry;
        hn::StoreU(hn::Xor(hn::DemoteTo(words, ticks), hn::Set(words, INT32_MIN)), words,
                   reinterpret_cast<i32*>(&entry));
        const auto sum = [](Axes values) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(axes, values)); };
        entry.bound = generous_bound(body.radius + sqrt(sum(half_path * half_path)),
                                     sum(hn::Abs(middle) + hn::Abs(origin_)), &setup_);
        return entry;
    }

private:
    static constexpr hn::FixedTag<double, 4> axes{};
    using Axes = hn::Vec<decltype(axes)>;

    static Axes on_axes(const double* values) {
        return hn::LoadU(axes, std::array{values[0], values[1], values[2], 0.0}.data());
    }
    HWY_INLINE static Axes position_of(const Body& body) {
        return hn::LoadU(axes, reinterpret_cast<const double*>(&body));
    }
    HWY_INLINE static Axes velocity_of(const Body& body) {
        return hn::LoadU(axes, reinterpret_cast<const double*>(&body) + 4);
    }

    const Setup& setup_;
    Axes dt_, box_min_, box_size_, origin_, inverse_period_;
};
#else
struct AxisVectors {
    const Setup& setup;
    void drift(Body& body) const { end_step(&body, &setup, nullptr); }
    [[nodiscard]] Entry entry(const Body& body) const { return entry_of(&body, &setup); }
};
#endif

void locate(const Setup& shared_setup, const Attractor* attractors, const Level* levels, bool ends_step,
            std::span<Body> bodies, Entry* entries, u32* buckets) {
    const Setup setup = shared_setup;  // a copy cannot alias the bodies, and stays in registers
    const AxisVectors vectors{setup};
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (setup.attractors != 0) {
            if (ends_step) end_step(&bodies[i], &setup, attractors);
            kick(&bodies[i], &setup, attractors);
        } else if (ends_step) {
            vectors.drift(bodies[i]);
        }
        entries[i] = vectors.entry(bodies[i]);
    }
    for (std::size_t i = 0; i < bodies.size(); ++i) buckets[i] = bucket_of(entries[i], &setup, levels);
}

/// Which of the `lanes` bodies from `first` on have spheres that meet `entry`, a bit each.
HWY_INLINE u8 near_lanes(const Field& field, const Setup& setup, const Entry& entry, u32 first) {
    const auto* places = reinterpret_cast<const i32*>(field.places);
    auto squared = hn::Zero(floats);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto ticks = hn::Sub(hn::LoadU(integers, places + axis * setup.stride + first),
                                   hn::Set(integers, static_cast<i32>(entry.place[axis])));
        const auto gap = hn::Mul(hn::ConvertTo(floats, ticks), hn::Set(floats, setup.units_per_tick[axis]));
        squared = hn::MulAdd(gap, gap, squared);
    }
    const auto limit = hn::Add(hn::LoadU(floats, field.bounds + first), hn::Set(floats, entry.bound));
    std::array<u8, 8> hit{};
    hn::StoreMaskBits(floats, hn::Le(squared, hn::Mul(limit, limit)), hit.data());
    return hit[0];
}

/// Tests each body of the finest level against the half of its 27 cells that comes after it: five runs of
/// bodies, a vector each. A vector may run past its run; whatever it finds there gets the exact test too.
class FineSweep {
public:
    explicit FineSweep(const Field& field) : field_(field), setup_(*field.setup) {}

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
            if (const u8 hit = near_lanes(field_, setup_, entry, first); hit != 0) [[unlikely]]
                note({index, first, hit});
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

/// `search_level` of the finest level, for a body within that level's reach and away from the seam in x.
HWY_INLINE void search_27_cells(const Field& field, Search& search, const std::array<u32, 3>& cell) {
    const Setup& setup = *field.setup;
    const auto around = [&](std::size_t axis) {
        return std::array{(cell[axis] == 0 ? setup.cells[axis] : cell[axis]) - 1, cell[axis],
                          cell[axis] + 1 == setup.cells[axis] ? 0 : cell[axis] + 1};
    };
    for (const u32 z : around(2)) {
        for (const u32 y : around(1)) {
            const u32* row =
                field.starts + (std::size_t{z * setup.cells[1] + y} * setup.cells[0] + cell[0] - 1);
            u32 first = row[0];
            do {
                for (u32 rest = near_lanes(field, setup, search.entry, first); rest != 0; rest &= rest - 1) {
                    const u32 other = first + LOWEST_BIT(rest);
                    if (other != search.index && other < row[3]) examine(&field, &search, other);
                }
                first += lanes;
            } while (first < row[3]);
        }
    }
}

void choose_each(const Field& field, std::span<const u32> bodies, u32 round) {
    const Setup& setup = *field.setup;
    for (const u32 index : bodies) {
        Search search = start_choosing(&field, index, round);
        std::array<u32, 3> cell{};
        for (std::size_t axis = 0; axis < 3; ++axis)
            cell[axis] = cell_on_axis(search.entry.place[axis], setup.cells[axis]);
        const bool is_plain =
            search.entry.bound <= field.levels[0].reach && cell[0] != 0 && cell[0] + 1 != setup.cells[0];
        if (is_plain) search_27_cells(field, search, cell);
        search_levels(&field, &search, is_plain ? 1 : 0, 0);
        finish_choosing(&field, &search);
    }
}

void settle_each(const Field& field, std::span<const u32> bodies, u32 round) {
    for (const u32 index : bodies) settle(&field, index, round);
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage)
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
