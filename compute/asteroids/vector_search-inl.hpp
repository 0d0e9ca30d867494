// The cpu engine's search, which tests a vector of spheres at a time. Included once for each instruction set.
#if defined(TRIPTYCH_VECTOR_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_VECTOR_SEARCH_INL
#undef TRIPTYCH_VECTOR_SEARCH_INL
#else
#define TRIPTYCH_VECTOR_SEARCH_INL
#endif

#include <hwy/highway.h>

#include <utility>

#include "compute/asteroids/cpu_search.hpp"
#include "compute/asteroids/foresight.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
/// A run of three cells seldom holds more than eight bodies.
constexpr hn::CappedTag<float, 8> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr u32 lanes = hn::MaxLanes(floats);

/// The columns of the bodies' spheres, or of the trails'.
struct Spheres {
    const u32* places;
    const float* bounds;
    std::size_t stride;
};

HWY_INLINE Spheres spheres_of(const Field& field, bool on_trails) {
    if (on_trails) return {field.trails, TRAIL_BOUNDS(&field), field.setup->trail_capacity};
    return {field.places, field.bounds, field.setup->stride};
}

template <typename Mask>
HWY_INLINE u8 bits_of(Mask mask) {
    std::array<u8, 8> bits{};
    hn::StoreMaskBits(floats, mask, bits.data());
    return bits[0];
}

HWY_INLINE auto ticks_to(const Spheres& spheres, const Entry& entry, std::size_t axis, u32 first) {
    const auto* places = reinterpret_cast<const i32*>(spheres.places) + axis * spheres.stride;
    return hn::ConvertTo(
        floats, hn::LoadU(integers, places + first) - hn::Set(integers, static_cast<i32>(entry.place[axis])));
}

/// Which of the `lanes` spheres from `first` on meet `entry`, a bit each.
HWY_INLINE u8 near_lanes(const Spheres& spheres, const Setup& setup, const Entry& entry, u32 first) {
    auto squared = hn::Zero(floats);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto gap = ticks_to(spheres, entry, axis, first) * hn::Set(floats, setup.units_per_tick[axis]);
        squared = hn::MulAdd(gap, gap, squared);
    }
    const auto limit = hn::Add(hn::LoadU(floats, spheres.bounds + first), hn::Set(floats, entry.bound));
    return bits_of(hn::Le(squared, hn::Mul(limit, limit)));
}

/// How a body moves within a piece of its path, in grid units and horizons.
struct Glide {
    std::array<float, 3> velocity;
    float radius;  ///< rounded up past every error of `passing_lanes`
};

HWY_INLINE Glide glide_of(const Body& body, const Piece& piece, const Setup& setup) {
    const double scale = setup.horizon * setup.inverse_unit;
    const double speed = speed_of(&body) * scale;
    if (!(speed < 1e6)) return {{}, piece.entry.bound};
    const double half_length = 0.4999 * speed * (piece.until - piece.from);
    return {{static_cast<float>(body.velocity[0] * scale), static_cast<float>(body.velocity[1] * scale),
             static_cast<float>(body.velocity[2] * scale)},
            static_cast<float>(piece.entry.bound - half_length + 1e-5 * speed)};
}

HWY_INLINE float* glide_column(const Field& field, std::size_t column) {
    return reinterpret_cast<float*>(TRAIL_COLUMN(&field, TRAIL_COLUMNS + column));
}

/// Which of the `lanes` trail pieces, or else spheres, from `first` on a gliding body comes close to. It is
/// far stricter than a test of the spheres. `kept` is 0 for an axis on which the torus is too narrow to tell
/// which image is meant, and otherwise 1.
template <bool OnTrails>
HWY_INLINE u8 passing_lanes(const Field& field, const Setup& setup, const Piece& piece, const Glide& glide,
                            const std::array<float, 3>& kept, u32 first) {
    const auto all = [](float value) HWY_ATTR { return hn::Set(floats, value); };
    const Spheres spheres = spheres_of(field, OnTrails);
    auto from = all(piece.from);
    auto until = all(piece.until);
    auto other_middle = hn::Zero(floats);
    if constexpr (OnTrails) {
        const auto other_from = hn::LoadU(floats, TRAIL_FROM(&field) + first);
        const auto other_until = hn::LoadU(floats, TRAIL_UNTIL(&field) + first);
        other_middle = all(0.5F) * (other_from + other_until);
        from = hn::Max(from, other_from);
        until = hn::Min(until, other_until);
    }
    const auto own_time = from - all(0.5F * (piece.from + piece.until));
    std::array gap{from, from, from};
    std::array drift = gap;
    auto closing = hn::Zero(floats);
    auto drift_squared = all(1e-20F);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        drift[axis] = all(-glide.velocity[axis] * kept[axis]);
        gap[axis] = hn::MulAdd(ticks_to(spheres, piece.entry, axis, first),
                               all(setup.units_per_tick[axis] * kept[axis]), drift[axis] * own_time);
        if constexpr (OnTrails) {
            const auto velocity = hn::LoadU(floats, glide_column(field, axis) + first) * all(kept[axis]);
            gap[axis] = hn::MulAdd(velocity, from - other_middle, gap[axis]);
            drift[axis] += velocity;
        }
        closing = hn::NegMulAdd(gap[axis], drift[axis], closing);
        drift_squared = hn::MulAdd(drift[axis], drift[axis], drift_squared);
    }
    const auto wait = hn::Min(hn::Max(closing / drift_squared, hn::Zero(floats)), until - from);
    auto squared = hn::Zero(floats);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto miss = hn::MulAdd(drift[axis], wait, gap[axis]);
        squared = hn::MulAdd(miss, miss, squared);
    }
    const auto limit =
        hn::LoadU(floats, (OnTrails ? glide_column(field, 3) : spheres.bounds) + first) + all(glide.radius);
    return bits_of(hn::And(from <= until, squared <= limit * limit));
}

HWY_INLINE void prefetch_body(const Field& field, u32 index) {
    __builtin_prefetch(&field.bodies[index].position);
    __builtin_prefetch(&field.bodies[index].mass);
    __builtin_prefetch(&field.tracks[index]);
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
        // One by one, since GCC clears a whole Search with a slow string instruction. `piece` is set before
        // each use.
        purpose = new_purpose;
        index = new_index;
        round = new_round;
        pokes = 0;
        best = {NEVER, NOBODY, 0};
        obstacle = NEVER;
        glides_ = false;
    }

    /// Prepares for the present piece of the body's path.
    HWY_INLINE void aim(const Body& body, const Layer& layer) {
        glides_ = layer.is_trails || piece.entry.bound > 1;
        if (!glides_) return;
        glide_ = glide_of(body, piece, setup_);
        for (std::size_t axis = 0; axis < 3; ++axis)
            kept_[axis] = (piece.entry.bound + layer.reach) * setup_.ticks_per_unit[axis] < 2e9F ? 1 : 0;
        // In a level that spans the torus, the spheres tell more.
        glides_ = layer.is_trails || kept_[0] + kept_[1] + kept_[2] > 1;
    }

    HWY_INLINE void list_run(u32 first, u32 end, bool on_trails) {
        do {
            const u32 length = std::min(end - std::min(first, end), lanes);
            const u32 hit = lanes_hit(first, on_trails) & ((1U << length) - 1);
            hits_[hit_count_] = {first, static_cast<u8>(hit), on_trails};
            hit_count_ += static_cast<u32>(hit != 0);
            if (hit_count_ == hits_.size()) [[unlikely]]
                examine_hits();
            first += lanes;
        } while (first < end);
    }

    HWY_NOINLINE void examine_hits() {
        const std::span hits = std::span(hits_).first(std::exchange(hit_count_, 0));
        for (const Hit hit : hits) prefetch_body(field_, body_at(hit, hit.lanes_hit));
        for (const Hit hit : hits) {
            for (u32 rest = hit.lanes_hit; rest != 0; rest &= rest - 1) {
                if (const u32 other = body_at(hit, rest); other != index) look_closely(other);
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

    [[gnu::flatten]] HWY_NOINLINE void look_closely(u32 other) {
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

private:
    struct Hit {
        u32 first;
        u8 lanes_hit;
        bool on_trails;
    };

    [[nodiscard]] HWY_INLINE u8 lanes_hit(u32 first, bool on_trails) const {
        if (!glides_) return near_lanes(spheres_of(field_, false), setup_, piece.entry, first);
        return on_trails ? passing_lanes<true>(field_, setup_, piece, glide_, kept_, first)
                         : passing_lanes<false>(field_, setup_, piece, glide_, kept_, first);
    }

    /// Of the lowest of these lanes.
    [[nodiscard]] u32 body_at(Hit hit, u32 some_lanes) const {
        const u32 at = hit.first + LOWEST_BIT(some_lanes);
        return hit.on_trails ? TRAIL_OWNERS(&field_)[at] : at;
    }

    const Field field_;
    const Setup setup_;
    const Calendar calendar_;
    bool glides_ = false;
    Glide glide_{};
    std::array<float, 3> kept_{};
    std::array<Hit, 64> hits_{};
    std::size_t hit_count_ = 0;
};

inline void consider_run(const Field* /*field*/, VectorSearch* search, u32 begin, u32 end, bool on_trails) {
    search->list_run(begin, end, on_trails);
}

inline void aim(VectorSearch* search, const Piece& piece, const Body* body, const Layer* layer) {
    search->piece = piece;
    search->aim(*body, *layer);
}

inline void consider_body(const Field* /*field*/, VectorSearch* search, u32 other) {
    if (other != search->index) search->look_closely(other);
}

[[gnu::flatten]] inline void look_around(const Field* field, VectorSearch* search, const Body* body,
                                         double since, Share /*share*/) {
    if (search->purpose == SEARCH_CHOOSE && search->round == 0 && search->look_at_dates()) return;
    asteroids::look_around(field, search, body, since, whole_job());
    search->examine_hits();
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
