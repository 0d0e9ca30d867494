// The cpu engine's broad phase searches, run many at a time. Included once for each instruction set.
#if defined(TRIPTYCH_SEARCH_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_SEARCH_BATCH_INL
#undef TRIPTYCH_SEARCH_BATCH_INL
#else
#define TRIPTYCH_SEARCH_BATCH_INL
#endif

#include <hwy/highway.h>

#include <utility>

#include "compute/asteroids/engine/collision/rounds.h"
#include "compute/asteroids/engine/cpu/contact_prediction.hpp"
#include "compute/asteroids/engine/cpu/vector_spheres-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::asteroids::HWY_NAMESPACE {

HWY_INLINE void prefetch_body(const Body& body) {
    __builtin_prefetch(&body.position);
    __builtin_prefetch(&body.mass);
}

HWY_INLINE void prefetch_records(const StepBuffers& buffers, u32 index) {
    prefetch_body(buffers.bodies[index]);
    __builtin_prefetch(&buffers.histories[index]);
}

class SearchBatch;

/// The Search with which the cpu engine walks the grid. It leaves all that it finds to its batch.
struct VectorSearch : Search {
    SearchBatch* batch;
    u32 number;     ///< its index in the batch
    bool is_swept;  ///< its segment is tested as a moving body, and not as a sphere
    SweptBody swept;
    std::array<float, 3> kept;  ///< see `passing_lanes`
};

/// Searches that also note later steps' contacts in the schedule. With SEARCH_ACTIVATE they do only that, for
/// the present step too.
///
/// One search alone would wait for memory at each row of cells and each near body, and mispredict how many
/// there are. So a batch lists the runs of many, then tests all runs, and then examines all near bodies.
class SearchBatch {
public:
    SearchBatch(const StepBuffers& buffers, const ContactSchedule& schedule, u32 purpose, u32 round)
        : buffers_(buffers), setup_(*buffers.setup), schedule_(schedule), purpose_(purpose), round_(round) {}

    /// Starts a search around a body. The reference is valid until the next call.
    HWY_INLINE VectorSearch& start(u32 index) {
        if (search_count_ == searches_.size()) finish();
        // One by one, since GCC clears a whole Search with a slow string instruction. `segment` is set before
        // each use.
        VectorSearch& search = searches_[search_count_];
        search.number = static_cast<u32>(search_count_++);
        search.purpose = purpose_;
        search.index = index;
        search.round = round_;
        search.requests_rechecks = 0;
        search.best = {NEVER, NOBODY, 0};
        search.obstacle = NEVER;
        search.batch = this;
        search.is_swept = false;
        return search;
    }

    HWY_NOINLINE void finish() {
        test_runs();
        examine_pairs();
        for (VectorSearch& search : std::span(searches_).first(std::exchange(search_count_, 0))) {
            if (purpose_ != SEARCH_CHOOSE) continue;
            publish_contact(&buffers_, &search);
            if (search.best.partner == NOBODY) schedule_wall(buffers_, schedule_, search.index, 1);
        }
    }

    /// Prepares for the present segment of the body's path.
    HWY_INLINE void set_segment(VectorSearch& search, const Body& body, const Layer& layer) const {
        const PathSegment& segment = search.segment;
        const bool has_many_segments = layer.is_segment_grid && layer.count > FEW_SPHERES;
        search.is_swept = has_many_segments || segment.sphere.bound > 1;
        if (!search.is_swept) return;
        search.swept = swept_body_of(body, segment, setup_);
        for (std::size_t axis = 0; axis < 3; ++axis)
            search.kept[axis] =
                (segment.sphere.bound + layer.reach) * setup_.ticks_per_unit[axis] < 2e9F ? 1 : 0;
        // In a level that spans the torus, the spheres tell more.
        search.is_swept = layer.is_segment_grid || search.kept[0] + search.kept[1] + search.kept[2] > 1;
    }

    HWY_INLINE void list_run(VectorSearch& search, u32 first, u32 end, bool in_segment_grid) {
        if (search.is_swept) {
            if (first < end) test_swept(search, first, end, in_segment_grid);
            return;
        }
        runs_[run_count_] = {search.segment.sphere, first, end - first, search.number, in_segment_grid};
        run_count_ += static_cast<std::size_t>(first < end);
        if (run_count_ == runs_.size()) [[unlikely]]
            test_runs();
    }

    HWY_INLINE void list_body(VectorSearch& search, u32 other) {
        prefetch_records(buffers_, other);
        pairs_[pair_count_] = {&search, other};
        pair_count_ += static_cast<std::size_t>(other != search.index);
        if (pair_count_ == pairs_.size()) [[unlikely]]
            examine_pairs();
    }

    /// Lists the body's candidate partners, which at a step's start are all that it can meet. False if they
    /// did not fit their record.
    bool list_candidates(VectorSearch& search) {
        CandidatePartners& candidates = schedule_.candidates[search.index];
        std::array<u32, 4> partners{};
        for (std::size_t i = 0; i < partners.size(); ++i) partners[i] = candidates.at(i);
        if (partners.back() == CandidatePartners::too_many) return false;
        for (std::size_t i = 0; i < partners.size() && partners[i] != 0; ++i) {
            if (purpose_ == SEARCH_CHOOSE || partners[i] - 1 > search.index)
                list_body(search, partners[i] - 1);
        }
        return true;
    }

private:
    /// Sorted spheres to test against one.
    struct Run {
        BoundingSphere sphere;
        u32 first, length;
        u32 search;
        bool in_segment_grid;
    };

    /// A vector of spheres, some of which are near.
    struct Hit {
        VectorSearch* search;
        u32 first;
        u8 lanes_hit;
        bool in_segment_grid;
    };

    struct CandidatePair {
        VectorSearch* search;
        u32 other;
    };

    HWY_INLINE static u8 first_lanes(u32 count) {
        return static_cast<u8>((1U << std::min(count, lanes)) - 1);
    }

    HWY_INLINE void list_bodies(const Hit& hit) {
        for (u32 rest = hit.lanes_hit; rest != 0; rest &= rest - 1) {
            const u32 at = hit.first + LOWEST_BIT(rest);
            list_body(*hit.search, hit.in_segment_grid ? SEGMENT_OWNERS(&buffers_)[at] : at);
        }
    }

    HWY_NOINLINE void test_swept(VectorSearch& search, u32 first, u32 end, bool in_segment_grid) {
        for (; first < end; first += lanes) {
            const u8 hit = in_segment_grid ? passing_lanes<true>(buffers_, setup_, search.segment,
                                                                 search.swept, search.kept, first)
                                           : passing_lanes<false>(buffers_, setup_, search.segment,
                                                                  search.swept, search.kept, first);
            list_bodies({&search, first, static_cast<u8>(hit & first_lanes(end - first)), in_segment_grid});
        }
    }

    HWY_NOINLINE void test_runs() {
        const std::array layers{spheres_of(buffers_, false), spheres_of(buffers_, true)};
        std::size_t hit_count = 0;
        const auto take_hits = [&]() HWY_ATTR {
            for (const Hit& hit : std::span(hits_).first(std::exchange(hit_count, 0))) list_bodies(hit);
        };
        for (const Run& run : std::span(runs_).first(std::exchange(run_count_, 0))) {
            u32 done = 0;
            do {
                const u32 first = run.first + done;
                const auto hit = static_cast<u8>(
                    near_lanes(layers[run.in_segment_grid ? 1 : 0], setup_, run.sphere, first) &
                    first_lanes(run.length - done));
                hits_[hit_count] = {&searches_[run.search], first, hit, run.in_segment_grid};
                hit_count += static_cast<std::size_t>(hit != 0);
                if (hit_count == hits_.size()) [[unlikely]]
                    take_hits();
                done += lanes;
            } while (done < run.length);
        }
        take_hits();
    }

    [[gnu::flatten]] HWY_NOINLINE void examine_pairs() {
        for (const auto [search, other] : std::span(pairs_).first(std::exchange(pair_count_, 0))) {
            const u32 index = search->index;
            const double since = round_ != 0 ? on_paths_since(&buffers_, index, other) : 0;
            const double time =
                conservative_impact_time(buffers_.bodies[index], buffers_.bodies[other], since, setup_);
            if (time == NEVER) continue;
            if (purpose_ == SEARCH_ACTIVATE) {
                schedule_.note(index, other, time, 0);
                continue;
            }
            const bool has_contact =
                time <= (1 + SCHEDULE_MARGIN) * setup_.dt && examine_pair(&buffers_, search, other);
            const bool looks_again = has_contact && purpose_ == SEARCH_CHOOSE;
            if (!looks_again) schedule_.note(index, other, time, 1);
        }
    }

    const StepBuffers buffers_;
    const Setup setup_;
    const ContactSchedule schedule_;
    const u32 purpose_, round_;
    std::size_t search_count_ = 0, run_count_ = 0, pair_count_ = 0;
    // Left unset: a batch may serve a single search.
    std::array<VectorSearch, 32> searches_;
    std::array<Run, 128> runs_;
    std::array<Hit, 128> hits_;
    std::array<CandidatePair, 128> pairs_;
};

inline void consider_run(const StepBuffers* /*buffers*/, VectorSearch* search, u32 begin, u32 end,
                         bool in_segment_grid) {
    search->batch->list_run(*search, begin, end, in_segment_grid);
}

inline void set_segment(VectorSearch* search, const PathSegment& segment, const Body* body,
                        const Layer* layer) {
    search->segment = segment;
    search->batch->set_segment(*search, *body, *layer);
}

inline void consider_body(const StepBuffers* /*buffers*/, VectorSearch* search, u32 other) {
    search->batch->list_body(*search, other);
}

[[gnu::flatten]] inline void search_neighbours(const StepBuffers* buffers, VectorSearch* search,
                                               const Body* body, double since, WorkSlice /*slice*/) {
    if (search->purpose == SEARCH_CHOOSE && search->round == 0 && search->batch->list_candidates(*search))
        return;
    asteroids::search_neighbours(buffers, search, body, since, all_work());
}

}  // namespace triptych::asteroids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
