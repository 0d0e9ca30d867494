// The cpu engine's searches, many at a time. Included once for each instruction set.
#if defined(TRIPTYCH_SEARCH_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_SEARCH_BATCH_INL
#undef TRIPTYCH_SEARCH_BATCH_INL
#else
#define TRIPTYCH_SEARCH_BATCH_INL
#endif

#include <hwy/highway.h>

#include <utility>

#include "compute/asteroids/engine/collision/rounds.h"
#include "compute/asteroids/engine/cpu/foresight.hpp"
#include "compute/asteroids/engine/cpu/vector_spheres-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {

HWY_INLINE void prefetch_body(const Body& body) {
    __builtin_prefetch(&body.position);
    __builtin_prefetch(&body.mass);
}

HWY_INLINE void prefetch_records(const Field& field, u32 index) {
    prefetch_body(field.bodies[index]);
    __builtin_prefetch(&field.tracks[index]);
}

class SearchBatch;

/// What walks the grid. It leaves all that it finds to its batch.
struct VectorSearch : Search {
    SearchBatch* batch;
    u32 number;   ///< in that
    bool glides;  ///< its piece of path is tested as a moving body, and not as a sphere
    Glide glide;
    std::array<float, 3> kept;  ///< see `passing_lanes`
};

/// Searches that also note later steps' contacts in the calendar. With SEARCH_WAKE they do only that, for the
/// present step too.
///
/// One search alone would wait for memory at each row of cells and each near body, and mispredict how many
/// there are. So a batch lists the runs of many, then tests all runs, and then examines all near bodies.
class SearchBatch {
public:
    SearchBatch(const Field& field, const Calendar& calendar, u32 purpose, u32 round)
        : field_(field), setup_(*field.setup), calendar_(calendar), purpose_(purpose), round_(round) {}

    /// Valid until the next.
    HWY_INLINE VectorSearch& start(u32 index) {
        if (search_count_ == searches_.size()) finish();
        // One by one, since GCC clears a whole Search with a slow string instruction. `piece` is set before
        // each use.
        VectorSearch& search = searches_[search_count_];
        search.number = static_cast<u32>(search_count_++);
        search.purpose = purpose_;
        search.index = index;
        search.round = round_;
        search.pokes = 0;
        search.best = {NEVER, NOBODY, 0};
        search.obstacle = NEVER;
        search.batch = this;
        search.glides = false;
        return search;
    }

    HWY_NOINLINE void finish() {
        test_runs();
        examine_meetings();
        for (VectorSearch& search : std::span(searches_).first(std::exchange(search_count_, 0))) {
            if (purpose_ != SEARCH_CHOOSE) continue;
            announce_choice(&field_, &search);
            if (search.best.partner == NOBODY || round_ == setup_.max_rounds)
                foresee_wall(field_, calendar_, search.index, 1);
        }
    }

    /// Prepares for the present piece of the body's path.
    HWY_INLINE void aim(VectorSearch& search, const Body& body, const Layer& layer) const {
        const Piece& piece = search.piece;
        const bool is_among_trails = layer.is_trails && layer.count > FEW_SPHERES;
        search.glides = is_among_trails || piece.entry.bound > 1;
        if (!search.glides) return;
        search.glide = glide_of(body, piece, setup_);
        for (std::size_t axis = 0; axis < 3; ++axis)
            search.kept[axis] =
                (piece.entry.bound + layer.reach) * setup_.ticks_per_unit[axis] < 2e9F ? 1 : 0;
        // In a level that spans the torus, the spheres tell more.
        search.glides = layer.is_trails || search.kept[0] + search.kept[1] + search.kept[2] > 1;
    }

    HWY_INLINE void list_run(VectorSearch& search, u32 first, u32 end, bool on_trails) {
        if (search.glides) {
            if (first < end) glide_along(search, first, end, on_trails);
            return;
        }
        runs_[run_count_] = {search.piece.entry, first, end - first, search.number, on_trails};
        run_count_ += static_cast<std::size_t>(first < end);
        if (run_count_ == runs_.size()) [[unlikely]]
            test_runs();
    }

    HWY_INLINE void list_body(VectorSearch& search, u32 other) {
        prefetch_records(field_, other);
        meetings_[meeting_count_] = {&search, other};
        meeting_count_ += static_cast<std::size_t>(other != search.index);
        if (meeting_count_ == meetings_.size()) [[unlikely]]
            examine_meetings();
    }

    /// At a step's start the calendar has all of the body's contacts. False if they did not fit.
    bool list_dates(VectorSearch& search) {
        Dates& dates = calendar_.dates[search.index];
        std::array<u32, 4> partners{};
        for (std::size_t i = 0; i < partners.size(); ++i) partners[i] = dates.at(i);
        if (partners.back() == Dates::too_many) return false;
        for (std::size_t i = 0; i < partners.size() && partners[i] != 0; ++i) {
            if (purpose_ == SEARCH_CHOOSE || partners[i] - 1 > search.index)
                list_body(search, partners[i] - 1);
        }
        return true;
    }

private:
    /// Sorted spheres to test against one.
    struct Run {
        Entry entry;
        u32 first, length;
        u32 search;
        bool on_trails;
    };

    /// A vector of spheres, some of which are near.
    struct Hit {
        VectorSearch* search;
        u32 first;
        u8 lanes_hit;
        bool on_trails;
    };

    struct Meeting {
        VectorSearch* search;
        u32 other;
    };

    HWY_INLINE static u8 first_lanes(u32 count) {
        return static_cast<u8>((1U << std::min(count, lanes)) - 1);
    }

    HWY_INLINE void list_bodies(const Hit& hit) {
        for (u32 rest = hit.lanes_hit; rest != 0; rest &= rest - 1) {
            const u32 at = hit.first + LOWEST_BIT(rest);
            list_body(*hit.search, hit.on_trails ? TRAIL_OWNERS(&field_)[at] : at);
        }
    }

    HWY_NOINLINE void glide_along(VectorSearch& search, u32 first, u32 end, bool on_trails) {
        for (; first < end; first += lanes) {
            const u8 hit =
                on_trails
                    ? passing_lanes<true>(field_, setup_, search.piece, search.glide, search.kept, first)
                    : passing_lanes<false>(field_, setup_, search.piece, search.glide, search.kept, first);
            list_bodies({&search, first, static_cast<u8>(hit & first_lanes(end - first)), on_trails});
        }
    }

    HWY_NOINLINE void test_runs() {
        const std::array layers{spheres_of(field_, false), spheres_of(field_, true)};
        std::size_t hit_count = 0;
        const auto take_hits = [&]() HWY_ATTR {
            for (const Hit& hit : std::span(hits_).first(std::exchange(hit_count, 0))) list_bodies(hit);
        };
        for (const Run& run : std::span(runs_).first(std::exchange(run_count_, 0))) {
            u32 done = 0;
            do {
                const u32 first = run.first + done;
                const auto hit =
                    static_cast<u8>(near_lanes(layers[run.on_trails ? 1 : 0], setup_, run.entry, first) &
                                    first_lanes(run.length - done));
                hits_[hit_count] = {&searches_[run.search], first, hit, run.on_trails};
                hit_count += static_cast<std::size_t>(hit != 0);
                if (hit_count == hits_.size()) [[unlikely]]
                    take_hits();
                done += lanes;
            } while (done < run.length);
        }
        take_hits();
    }

    [[gnu::flatten]] HWY_NOINLINE void examine_meetings() {
        for (const auto [search, other] : std::span(meetings_).first(std::exchange(meeting_count_, 0))) {
            const u32 index = search->index;
            const double since = round_ != 0 ? on_paths_since(&field_, index, other) : 0;
            const double time = foresee(field_.bodies[index], field_.bodies[other], since, setup_);
            if (time == NEVER) continue;
            if (purpose_ == SEARCH_WAKE) {
                calendar_.note(index, other, time, 0);
                continue;
            }
            const bool has_contact = time <= 1.001 * setup_.dt && examine(&field_, search, other);
            const bool looks_again = has_contact && purpose_ == SEARCH_CHOOSE && round_ < setup_.max_rounds;
            if (!looks_again) calendar_.note(index, other, time, 1);
        }
    }

    const Field field_;
    const Setup setup_;
    const Calendar calendar_;
    const u32 purpose_, round_;
    std::size_t search_count_ = 0, run_count_ = 0, meeting_count_ = 0;
    // Left unset: a batch may serve a single search.
    std::array<VectorSearch, 32> searches_;
    std::array<Run, 128> runs_;
    std::array<Hit, 128> hits_;
    std::array<Meeting, 128> meetings_;
};

inline void consider_run(const Field* /*field*/, VectorSearch* search, u32 begin, u32 end, bool on_trails) {
    search->batch->list_run(*search, begin, end, on_trails);
}

inline void aim(VectorSearch* search, const Piece& piece, const Body* body, const Layer* layer) {
    search->piece = piece;
    search->batch->aim(*search, *body, *layer);
}

inline void consider_body(const Field* /*field*/, VectorSearch* search, u32 other) {
    search->batch->list_body(*search, other);
}

[[gnu::flatten]] inline void look_around(const Field* field, VectorSearch* search, const Body* body,
                                         double since, Share /*share*/) {
    if (search->purpose == SEARCH_CHOOSE && search->round == 0 && search->batch->list_dates(*search)) return;
    asteroids::look_around(field, search, body, since, whole_job());
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
