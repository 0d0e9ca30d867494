#include "compute/asteroids/cpu_passes.hpp"

#include <algorithm>
#include <array>
#include <utility>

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
/// The drift of a body that no attractor pulls, with its three axes in one vector. The fourth lane, radius or
/// mass, rides along.
class Drifter {
public:
    explicit Drifter(const Setup& setup)
        : boundary_(setup.boundary),
          dt_(on_axes(std::array{setup.dt, setup.dt, setup.dt}.data())),
          box_min_(on_axes(setup.box_min)),
          box_size_(on_axes(setup.box_size)) {}

    /// Does nothing, and returns false, near a face of the box.
    HWY_INLINE bool drift(Body& body) const {
        auto* numbers = reinterpret_cast<double*>(&body);
        const Axes moved = hn::LoadU(axes, numbers) + hn::LoadU(axes, numbers + 4) * dt_;
        const Axes offset = moved - box_min_;
        const Axes margin = boundary_ == BOUNDARY_WALLS
                                ? hn::MulAdd(box_size_, hn::Set(axes, 1e-9), hn::Set(axes, body.radius))
                                : hn::Zero(axes);
        const auto is_clear = hn::And(offset >= margin, offset < box_size_ - margin);
        if (boundary_ != BOUNDARY_OPEN && !hn::AllFalse(axes, hn::AndNot(is_clear, hn::FirstN(axes, 3))))
            return false;
        hn::StoreU(moved, axes, numbers);
        return true;
    }

private:
    static constexpr hn::FixedTag<double, 4> axes{};
    using Axes = hn::Vec<decltype(axes)>;

    static Axes on_axes(const double* values) {
        return hn::LoadU(axes, std::array{values[0], values[1], values[2], 0.0}.data());
    }

    u32 boundary_;
    Axes dt_, box_min_, box_size_;
};
#else
struct Drifter {
    const Setup& setup;

    bool drift(Body& body) const {
        if (setup.boundary == BOUNDARY_OPEN) end_step(&body, &setup, nullptr);
        return setup.boundary == BOUNDARY_OPEN;
    }
};
#endif

bool end_steps(const Setup& shared_setup, const Attractor* attractors, std::span<Body> bodies) {
    const Setup setup = shared_setup;  // a copy cannot alias the bodies, and stays in registers
    const Drifter drifter{setup};
    bool keeps_paths = true;
    for (Body& body : bodies) {
        __builtin_prefetch(&body + 32, 1);
        if (setup.attractors == 0 && drifter.drift(body)) [[likely]]
            continue;
        const Body before = body;
        end_step(&body, &setup, attractors);
        for (int axis = 0; axis < 3; ++axis) {
            keeps_paths &= body.velocity[axis] == before.velocity[axis] &&
                           (setup.boundary != BOUNDARY_WALLS ||
                            body.position[axis] == before.position[axis] + before.velocity[axis] * setup.dt);
        }
    }
    return keeps_paths;
}

void locate(const Setup& shared_setup, const Attractor* attractors, const Level* levels,
            std::span<Body> bodies, Entry* entries, u32* buckets) {
    const Setup setup = shared_setup;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        kick(&bodies[i], &setup, attractors);
        entries[i] = sphere_around(&bodies[i], 0, setup.horizon, &setup);
    }
    for (std::size_t i = 0; i < bodies.size(); ++i)
        buckets[i] = bucket_of(&bodies[i], entries[i], &setup, levels);
}

/// `add_pull` with a body in each lane, and so with the same bits.
void sum_pulls(const Setup& setup, std::span<const Body> sources, std::span<const Body> bodies, Pull* pulls) {
    constexpr hn::ScalableTag<double> reals;
    constexpr std::size_t width = hn::MaxLanes(reals);
    std::array<std::array<double, width>, 4> columns{};
    for (std::size_t first = 0; first < bodies.size(); first += width) {
        const std::size_t count = std::min(width, bodies.size() - first);
        for (std::size_t lane = 0; lane < count; ++lane) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                columns[axis][lane] = bodies[first + lane].position[axis];
            columns[3][lane] = bodies[first + lane].radius;
        }
        std::array sums{hn::Zero(reals), hn::Zero(reals), hn::Zero(reals), hn::Zero(reals)};
        for (const Body& source : sources) {
            const auto x = hn::Set(reals, source.position[0]) - hn::LoadU(reals, columns[0].data());
            const auto y = hn::Set(reals, source.position[1]) - hn::LoadU(reals, columns[1].data());
            const auto z = hn::Set(reals, source.position[2]) - hn::LoadU(reals, columns[2].data());
            const auto radii = hn::Set(reals, source.radius) + hn::LoadU(reals, columns[3].data());
            const auto squared = x * x + y * y + z * z;
            const auto softened = squared + hn::Set(reals, setup.softening_squared);
            const auto outside = hn::Max(softened, radii * radii);
            const auto factor =
                hn::IfThenElseZero(squared > hn::Zero(reals), hn::Set(reals, setup.gravity * source.mass) /
                                                                  (outside * hn::Sqrt(outside)));
            sums[0] = sums[0] + x * factor;
            sums[1] = sums[1] + y * factor;
            sums[2] = sums[2] + z * factor;
            sums[3] = sums[3] - factor * (hn::Set(reals, 1.5) * outside - hn::Set(reals, 0.5) * softened);
        }
        for (std::size_t i = 0; i < sums.size(); ++i) hn::StoreU(sums[i], reals, columns[i].data());
        for (std::size_t lane = 0; lane < count; ++lane)
            pulls[first + lane] = {{columns[0][lane], columns[1][lane], columns[2][lane]}, columns[3][lane]};
    }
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

/// No later than when two bodies first have a contact between `time` and the horizon; NEVER only if they have
/// none. Each step on the way rounds their positions, so it takes them to be a little larger.
HWY_INLINE double foresee(const Body& a, const Body& b, double time, const Setup& setup) {
    if (is_gone(&a) || is_gone(&b)) return NEVER;
    double r[3];
    double v[3];
    separation(&a, &b, time, &setup, r, v);
    double travel = 0;
    double spread = a.radius + b.radius;
    for (int axis = 0; axis < 3; ++axis) {
        travel += (fabs(a.velocity[axis]) + fabs(b.velocity[axis])) * setup.horizon;
        spread += fabs(a.position[axis]) + fabs(b.position[axis]);
    }
    const double slack = 1e-11 * travel + 1e-13 * spread;
    const double radii = a.radius + b.radius + slack;
    // Nearly all pairs stay clear of each other, and of the box's half width.
    const double duration = setup.horizon - time;
    const double nearest = std::min(std::max(-dot_3(r, v), 0.0) / (dot_3(v, v) + 1e-300), duration);
    double miss = 0;
    bool keeps_image = true;
    for (int axis = 0; axis < 3; ++axis) {
        miss += (r[axis] + v[axis] * nearest) * (r[axis] + v[axis] * nearest);
        keeps_image &= fabs(r[axis] + v[axis] * duration) < 0.5 * setup.box_size[axis];
    }
    if (miss > radii * radii && (keeps_image || setup.boundary != BOUNDARY_PERIODIC)) return NEVER;
    if (dot_3(r, r) <= radii * radii && (setup.merges != 0 || dot_3(r, v) <= slack * sqrt(dot_3(v, v))))
        return time;
    // `first_touch` would give up on the images.
    if (setup.boundary == BOUNDARY_PERIODIC && travel > 0.5 * MAX_IMAGES * std::ranges::min(setup.box_size))
        return time;
    return first_touch(r, v, radii, 0, time, setup.horizon, false, &setup);
}

HWY_INLINE void prefetch_body(const Field& field, u32 index) {
    __builtin_prefetch(&field.bodies[index].position);
    __builtin_prefetch(&field.bodies[index].mass);
    __builtin_prefetch(&field.tracks[index]);
}

HWY_INLINE void foresee_pair(const Field& field, const Calendar& calendar, u32 a, u32 b) {
    calendar.note(a, b, foresee(field.bodies[a], field.bodies[b], 0, *field.setup), 0);
}

HWY_INLINE void foresee_wall(const Field& field, const Calendar& calendar, u32 index, u32 least_wait) {
    if (field.setup->boundary != BOUNDARY_WALLS) return;
    const Choice contact = wall_contact(&field.bodies[index], 0, field.setup->horizon, field.setup);
    calendar.note(index, index, larger(contact.rank, 0), least_wait);
}

/// A search that tests a vector of spheres at a time, and notes later steps' contacts in the calendar. With
/// SEARCH_WAKE it does only that, for the present step too.
///
/// Branches on each row would be mispredicted, and each body that is near would be waited for. So it first
/// lists the vectors with a hit, and examines them afterwards.
class VectorSearch : public Search {
public:
    VectorSearch(const Field& field, const Calendar& calendar)
        : Search{}, field_(field), setup_(*field.setup), calendar_(calendar) {}

    void start(u32 new_purpose, u32 new_index, u32 new_round) {
        static_cast<Search&>(*this) = {new_purpose, new_index, new_round, {}, {NEVER, NOBODY, 0}};
    }

    HWY_INLINE void list_run(u32 first, u32 end) {
        do {
            const u32 length = std::min(end - std::min(first, end), lanes);
            const u32 hit = near_lanes(field_, setup_, entry, first) & ((1U << length) - 1);
            hits_[hit_count_] = {first, hit};
            hit_count_ += static_cast<u32>(hit != 0);
            if (hit_count_ == hits_.size()) [[unlikely]]
                examine_hits();
            first += lanes;
        } while (first < end);
    }

    HWY_NOINLINE void examine_hits() {
        const std::span hits = std::span(hits_).first(std::exchange(hit_count_, 0));
        for (const Hit hit : hits) prefetch_body(field_, hit.first + LOWEST_BIT(hit.lanes_hit));
        for (const Hit hit : hits) {
            for (u32 rest = hit.lanes_hit; rest != 0; rest &= rest - 1) {
                if (const u32 other = hit.first + LOWEST_BIT(rest); other != index) look_closely(other);
            }
        }
    }

    /// At a step's start the calendar has all of the body's contacts. False if they did not fit.
    bool look_at_dates() {
        Dates& dates = calendar_.dates[index];
        std::array<u32, 4> partners{};
        for (std::size_t i = 0; i < partners.size(); ++i) partners[i] = dates.at(i);
        if (partners.back() == Dates::too_many) return false;
        for (std::size_t i = 0; i < partners.size() && partners[i] != 0; ++i) {
            if (purpose == SEARCH_CHOOSE || partners[i] - 1 > index) look_closely(partners[i] - 1);
        }
        return true;
    }

private:
    struct Hit {
        u32 first;
        u32 lanes_hit;
    };

    HWY_NOINLINE void look_closely(u32 other) {
        if (purpose == SEARCH_WAKE) {
            foresee_pair(field_, calendar_, index, other);
            return;
        }
        const double since = round != 0 ? on_paths_since(&field_, index, other) : 0;
        const double time = foresee(field_.bodies[index], field_.bodies[other], since, setup_);
        if (time == NEVER) return;
        const bool has_contact = time <= 1.001 * setup_.dt && examine(&field_, this, other);
        const bool looks_again = has_contact && purpose == SEARCH_CHOOSE && round < setup_.max_rounds;
        if (!looks_again) calendar_.note(index, other, time, 1);
    }

    const Field field_;
    const Setup setup_;
    const Calendar calendar_;
    std::array<Hit, 64> hits_{};
    std::size_t hit_count_ = 0;
};

inline void consider_run(const Field* /*field*/, VectorSearch* search, u32 begin, u32 end) {
    search->list_run(begin, end);
}

[[gnu::flatten]] inline void look_around(const Field* field, VectorSearch* search, const Body* body,
                                         double since) {
    if (search->round == 0 && search->look_at_dates()) return;
    asteroids::look_around(field, search, body, since);
    search->examine_hits();
}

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
    std::array<Near, 256> near_{};
    std::size_t near_count_ = 0;
};

void fill_calendar(const Field& field, const Calendar& calendar, u32 begin, u32 end) {
    const Setup& setup = *field.setup;
    const u32 fine_end = field.starts[std::size_t{setup.cells[0]} * setup.cells[1] * setup.cells[2]];
    FineSweep(field, calendar).run(begin, std::min(end, fine_end));
    // The few larger bodies look for the many smaller ones, which spares those a search of every level.
    u32 levels = 1;
    VectorSearch search(field, calendar);
    for (u32 index = std::max(begin, fine_end); index < std::min(end, field.starts[setup.buckets]); ++index) {
        while (levels < setup.levels && field.starts[field.levels[levels].first_bucket] <= index) ++levels;
        search.start(SEARCH_WAKE, index, 0);
        search_path(&field, &search, &field.bodies[index], 0, levels);
        search.examine_hits();
    }
    for (u32 index = begin; index < end; ++index) foresee_wall(field, calendar, index, 0);
}

void search_each(const Field& field, const Calendar& calendar, std::span<const u32> bodies, u32 purpose,
                 u32 round) {
    VectorSearch search(field, calendar);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        // The bodies lie far apart in memory. Ask early for their records, and then for their partners'.
        const u32 later = bodies[std::min(i + 8, bodies.size() - 1)];
        prefetch_body(field, later);
        __builtin_prefetch(&field.choices[later]);
        if (round == 0) {
            __builtin_prefetch(&calendar.dates[later]);
            const u32 partner = calendar.dates[bodies[std::min(i + 4, bodies.size() - 1)]].at(0);
            if (partner != 0) prefetch_body(field, partner - 1);
        }

        const u32 index = bodies[i];
        search.start(purpose, index, round);
        if (purpose != SEARCH_CHOOSE) {
            if (search.look_at_dates()) continue;
            search.entry = entry_at(&field, index);
            search_grid(&field, &search, index + 1);
            search.examine_hits();
            continue;
        }
        choose(&field, &search);
        if (search.best.partner == NOBODY || round == field.setup->max_rounds)
            foresee_wall(field, calendar, index, 1);
    }
}

void settle_each(const Field& field, std::span<const u32> bodies, u32 round) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const u32 later = bodies[std::min(i + 8, bodies.size() - 1)];
        if (round == 0) {  // in later rounds few have a contact
            prefetch_body(field, later);
            __builtin_prefetch(&field.ids[later]);
            __builtin_prefetch(&field.bounds[later]);
            for (std::size_t axis = 0; axis < 3; ++axis)
                __builtin_prefetch(&field.places[axis * field.setup->stride + later]);
            __builtin_prefetch(&field.marks[field.ids[bodies[std::min(i + 4, bodies.size() - 1)]]]);
        }
        settle(&field, bodies[i], round);
    }
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage)
CpuPasses passes_here() {
    return {end_steps, locate, sum_pulls, fill_calendar, search_each, settle_each};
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
