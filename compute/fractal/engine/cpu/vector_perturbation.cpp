// A batch of pixels shares one index into the reference orbit and one scale, so a step needs no gather, and a
// skip is looked up once for all. The batch is rebased as a whole. Pixels that cannot come along wait at
// index 0 in a pool, and lanes that have finished are filled from there.

#include "compute/fractal/engine/cpu/vector_perturbation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/fractal/engine/cpu/vector_perturbation.cpp"
#include <hwy/foreach_target.h>

#include "compute/fractal/engine/cpu/series_approximation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::fractal::HWY_NAMESPACE {
namespace {

/// From this size on d is kept in scale 0, where its square is still in range.
constexpr i32 plain_size = -200;
/// Rebasing rounds z, so it may be done at will only while |d|^2 is at least |z|^2 times this.
constexpr double harmless_ratio = 0x1p-16;
/// Pixels share a batch only while their |z|^2 are within this of each other, since skips go by the largest.
constexpr double kinship_ratio = 0x1p-24;
constexpr i32 kinship_bits = 24;

/// A pixel at index 0.
struct Waiting {
    Complex d, slope;
    double base;
    i32 scale;
    u32 pixel;
};

template <bool has_slopes>
class alignas(64) TileTracer {
public:
    TileTracer(const Job& job, Tile tile, u64* results)
        : head_start_(job.grid, tile),
          grid_(job.grid),
          orbit_(job.reference->orbit().data()),
          skips_(job.reference->skips().data()),
          tile_(tile),
          results_(results) {}

    void run(const std::stop_token& stop) {
        if (stop.stop_requested()) return;
        list_pixels();
        if (has_fresh()) scout(stop);
        while ((live_ != 0 || start_batch()) && !stop.stop_requested()) take_turn();
    }

private:
    /// A skip, a wide step or a run of plain ones. Returns about what that cost, in plain steps.
    HWY_INLINE u32 take_turn() {
        constexpr u32 cost_of_a_turn = 4;
        if (live_ == 0) return 0;
        i32 size = scale_ + size_of_largest(d_);
        if (!std::exchange(is_calm_, false) && index_ != 0 && !is_safe(size)) {
            inspect(size);
            if (live_ == 0) return 0;
            size = scale_ + size_of_largest(d_);
        }
        u32 place = 0;
        if (const u32 steps = find_skip(skips_, index_, grid_.length, size, e_size_, &place)) {
            skip(skips_[place], size);
            index_ += steps;
        } else if (size < plain_size || orbit_[index_].exponent != 0) {
            step_widely(size);
        } else {
            const u32 from = index_;
            is_calm_ = step_plainly(size);
            return cost_of_a_turn + index_ - from;
        }
        return cost_of_a_turn;
    }

    /// Sends the ring ahead, until its points part ways.
    HWY_NOINLINE void scout(const std::stop_token& stop) {
        is_scouting_ = true;
        scale_ = seen_scale_ = e_size_;
        for (u32 lane = 0; lane < batch; ++lane) {
            admit(lane, {{0, 0}, {0, 0}, 0, scale_, fresh_[0]});
            e_.set(lane, head_start_.ring_point(lane));
        }
        const i32 tile_size = std::exchange(e_size_, grid_.exponent + size_of_largest(e_));
        u64 saved = 0;
        for (u32 cost = take_turn();
             live_ != 0 && !stop.stop_requested() && head_start_.offer(d_, {index_, scale_, base_[0]});
             cost = take_turn())
            saved += cost;
        for_each_lane(all_lanes, [&](u32 lane) HWY_ATTR { retire(lane); });
        e_size_ = tile_size;
        is_scouting_ = false;
        has_head_start_ = saved > 2 * batch;
        if (has_head_start_) head_start_.fit();
    }

    /// Pixels that the polynomial does not serve start from 0 later.
    HWY_INLINE void start_ahead() {
        const HeadStart::Progress& progress = head_start_.progress();
        index_ = progress.index;
        seen_scale_ = scale_ = progress.scale;
        while (live_ != all_lanes && has_fresh())
            admit(static_cast<u32>(std::countr_one(live_)),
                  {{0, 0}, {0, 0}, progress.base, scale_, fresh_[next_fresh_++]});
        const u32 inexact = ~head_start_.start(e_, d_, slope_);
        for_each_lane(inexact & live_,
                      [&](u32 lane) HWY_ATTR { evict(lane, {{0, 0}, {0, 0}, 0, e_size_, pixels_[lane]}); });
        for_each_lane(all_lanes & ~live_, [&](u32 lane) HWY_ATTR { retire(lane); });
    }

    [[nodiscard]] HWY_INLINE Complex offset_at(u32 pixel) const {
        return offset_of(grid_, tile_.column + pixel % TILE_SIDE, tile_.row + pixel / TILE_SIDE);
    }

    /// In strips 4 wide, so that a batch is a compact patch.
    void list_pixels() {
        double largest = 0;
        for (u32 i = 0; i < TILE_PIXELS; ++i) {
            const u32 x = i % 4 + i / (4 * TILE_SIDE) * 4;
            const u32 y = i / 4 % TILE_SIDE;
            const u32 pixel = y * TILE_SIDE + x;
            const Complex e = offset_at(pixel);
            if (tile_.column + x >= grid_.width || tile_.row + y >= grid_.height ||
                (grid_.is_direct != 0 && in_main_bulbs(complex_scaled(e, power_of_two(grid_.exponent))))) {
                store_inside(grid_.result, results_, pixel, NO_COUNT);
                continue;
            }
            offsets_[pixel] = e;
            fresh_[fresh_count_++] = static_cast<std::uint16_t>(pixel);
            largest = std::max({largest, fabs(e.re), fabs(e.im)});
        }
        e_size_ = grid_.exponent + size_of_rough(largest);
    }

    /// The size of d after the first step from index 0.
    [[nodiscard]] HWY_INLINE i32 next_size(i32 size) const { return std::max(2 * size, e_size_); }

    HWY_INLINE void admit(u32 lane, const Waiting& waiting) {
        const double factor = power_of_two(waiting.scale - scale_);
        d_.set(lane, complex_scaled(waiting.d, factor));
        if (has_slopes) slope_.set(lane, complex_scaled(waiting.slope, factor));
        e_.set(lane, offsets_[waiting.pixel]);
        seen_.re[lane] = std::numeric_limits<double>::quiet_NaN();
        base_[lane] = next_look_[lane] = waiting.base;
        pixels_[lane] = waiting.pixel;
        live_ |= 1U << lane;
    }

    /// Fills idle lanes at index 0 with pixels that suit a batch whose d will next be of `size`.
    HWY_INLINE void refill(i32 size) {
        constexpr std::size_t search_depth = 2 * batch;
        for (std::size_t i = pool_count_, last = i - std::min(i, search_depth);
             live_ != all_lanes && i-- > last;) {
            if (std::abs(next_size(pool_[i].scale + size_of(pool_[i].d)) - size) > kinship_bits) continue;
            admit(static_cast<u32>(std::countr_one(live_)), pool_[i]);
            pool_[i] = pool_[--pool_count_];
        }
        while (live_ != all_lanes && has_fresh() && !has_head_start_ && size - e_size_ <= kinship_bits)
            admit(static_cast<u32>(std::countr_one(live_)),
                  {{0, 0}, {0, 0}, 0, scale_, fresh_[next_fresh_++]});
    }

    [[nodiscard]] HWY_INLINE bool has_fresh() const { return next_fresh_ < fresh_count_; }

    HWY_NOINLINE bool start_batch() {
        if (!has_fresh() && pool_count_ == 0) return false;
        is_calm_ = false;
        if (has_fresh() && has_head_start_) {
            start_ahead();
            return true;
        }
        index_ = 0;
        i32 size = e_size_;
        if (!has_fresh()) size = pool_[pool_count_ - 1].scale + size_of(pool_[pool_count_ - 1].d);
        seen_scale_ = scale_ = size < plain_size ? std::max(size, e_size_) : 0;
        refill(has_fresh() ? e_size_ : next_size(size));
        return true;
    }

    /// Idle lanes follow the reference, so they raise no alarm.
    HWY_INLINE void retire(u32 lane) {
        for (Columns* columns : {&d_, &e_, &slope_}) columns->set(lane, {0, 0});
        live_ &= ~(1U << lane);
    }

    /// No pixel can have escaped, or need a rebase.
    [[nodiscard]] HWY_INLINE bool is_safe(i32 size) const {
        const Point& point = orbit_[index_];
        return index_ < grid_.length && size < point.exponent + size_of(point.z) - 3 && point.margin > 0 &&
               size < point.margin_exponent - 5;
    }

    HWY_INLINE void rescale(i32 scale) {
        if (scale == scale_) return;
        const Vector factor = hn::Set(d, power_of_two(scale_ - scale));
        for_each_vector([&](std::size_t k) HWY_ATTR {
            d_.store(k, d_.load(k) * factor);
            if (has_slopes) slope_.store(k, slope_.load(k) * factor);
        });
        scale_ = scale;
    }

    /// Stores what has escaped, and rebases if that is due.
    HWY_NOINLINE void inspect(i32 size) {
        const Point& point = orbit_[index_];
        const i32 reference_size = point.exponent + size_of(point.z);
        const i32 top =
            std::max(size, reference_size) < plain_size ? std::max({size, reference_size, e_size_}) : 0;
        const Complex reference = complex_scaled(point.z, power_of_two(point.exponent - top));
        const Vector to_top = hn::Set(d, power_of_two(scale_ - top));
        const Vector to_margin = hn::Set(d, power_of_two(scale_ - point.margin_exponent));
        u32 escaped = 0;
        u32 wanting = 0;
        u32 harmless = 0;
        for_each_vector([&](std::size_t k) HWY_ATTR {
            const Vectors delta = d_.load(k);
            const Vectors z = spread(reference) + delta * to_top;
            const Vector norm = norm_of(z);
            z_.store(k, z);
            const Vector gain = dot(spread(reference) + z, delta) * to_margin;  // |z|^2 - |Z|^2
            escaped |= bits_of(
                k, has_slopes ? norm > hn::Set(d, SMOOTH_RADIUS_SQUARED) : gain > hn::Set(d, point.margin));
            wanting |= bits_of(k, norm < hn::Set(d, REBASE_RATIO * fractal::norm_of(reference)));
            harmless |= bits_of(k, norm_of(delta * to_top) >= norm * hn::Set(d, harmless_ratio));
        });
        if (top != 0) escaped = 0;
        if (is_scouting_ && escaped != 0) live_ = 0;
        for_each_lane(escaped & live_, [&](u32 lane) HWY_ATTR {
            store_escape(grid_.result, results_, pixels_[lane], static_cast<u64>(base_[lane]) + index_,
                         grid_.limit, z_.at(lane), complex_scaled(slope_.at(lane), power_of_two(scale_)));
            retire(lane);
        });
        if (live_ == 0) return;

        // Past a tiny Z, pixels with a larger d would part from the others by more than one scale can hold.
        const bool is_due = (wanting & live_) != 0 || (point.exponent != 0 && size > reference_size + 1);
        const bool has_room =
            std::popcount(live_) <= static_cast<int>(batch * 5 / 8) && (has_fresh() || pool_count_ != 0);
        if (index_ == grid_.length || ((is_due || has_room) && (live_ & ~harmless) == 0)) {
            rebase(top);
        } else if (is_due && is_scouting_) {
            live_ = 0;
        } else if (is_due) {
            for_each_lane(live_ & harmless, [&](u32 lane) HWY_ATTR {
                evict(lane, {z_.at(lane), complex_scaled(slope_.at(lane), power_of_two(scale_ - top)),
                             base_[lane] + index_, top, pixels_[lane]});
            });
        }
    }

    HWY_INLINE void evict(u32 lane, const Waiting& waiting) {
        if (waiting.base < static_cast<double>(grid_.limit)) {
            pool_[pool_count_++] = waiting;
        } else {
            store_inside(grid_.result, results_, waiting.pixel, grid_.limit);
        }
        retire(lane);
    }

    /// To `z_`, which is in scale `top`.
    HWY_INLINE void rebase(i32 top) {
        rescale(top);
        const Vector seen_factor = hn::Set(d, power_of_two(std::exchange(seen_scale_, top) - top));
        u32 repeating = 0;
        u32 spent = 0;
        Vector largest = hn::Zero(d);
        for_each_vector([&](std::size_t k) HWY_ATTR {
            const auto is_live = mask_of(k, live_);
            const Vectors z = choose(is_live, z_.load(k), spread({0, 0}));
            const Vectors seen = seen_.load(k) * seen_factor;
            const Vector base = hn::Load(d, &base_[k * lanes]) + hn::Set(d, index_);
            const Vector next_look = hn::Load(d, &next_look_[k * lanes]);
            repeating |= bits_of(k, norm_of(z - seen) < norm_of(z) * hn::Set(d, CYCLE_RATIO));
            spent |= bits_of(k, base >= hn::Set(d, static_cast<double>(grid_.limit)));
            largest = hn::Max(largest, norm_of(z));
            d_.store(k, z);
            seen_.store(k, choose(base >= next_look, z, seen));
            hn::Store(hn::IfThenElse(base >= next_look, base * hn::Set(d, 1.5), next_look), d,
                      &next_look_[k * lanes]);
            hn::Store(base, d, &base_[k * lanes]);
        });
        index_ = 0;
        if (is_scouting_) {
            if ((repeating | spent) != 0) live_ = 0;
            return;
        }
        for_each_lane((repeating | spent) & live_, [&](u32 lane) HWY_ATTR {
            store_inside(grid_.result, results_, pixels_[lane],
                         (repeating >> lane & 1) != 0 ? NO_COUNT : grid_.limit);
            retire(lane);
        });

        const i32 size = next_size(scale_ + size_of_largest(d_));
        u32 leaving = 0;
        if (size - e_size_ > kinship_bits) {
            const Vector least = hn::MaxOfLanes(d, largest) * hn::Set(d, kinship_ratio);
            for_each_vector([&](std::size_t k)
                                HWY_ATTR { leaving |= bits_of(k, norm_of(d_.load(k)) < least); });
        }
        leaving &= live_;
        if (live_ != 0 && live_ != all_lanes) refill(size);
        // Stragglers do better to wait for others like them.
        if (has_fresh() && std::popcount(live_) <= static_cast<int>(batch * 5 / 8)) leaving = live_;
        for_each_lane(leaving, [&](u32 lane) HWY_ATTR {
            evict(lane, {d_.at(lane), slope_.at(lane), base_[lane], scale_, pixels_[lane]});
        });
    }

    /// The scale for d after d <- a d + b e, and the factors of a and b that lead there.
    struct Scaling {
        i32 scale;
        double of_a, of_b;
    };

    [[nodiscard]] HWY_INLINE Scaling scaling_for(i32 size, i32 a_exponent, i32 b_exponent) const {
        const i32 next = std::max(a_exponent + size, b_exponent + e_size_);
        const i32 scale = next < plain_size ? next : 0;
        return {scale, power_of_two(a_exponent + scale_ - scale),
                power_of_two(b_exponent + grid_.exponent - scale)};
    }

    HWY_INLINE void skip(const Bla& skip, i32 size) {
        const Scaling scaling = scaling_for(size, skip.a_exponent, skip.b_exponent);
        const Vectors a = spread(complex_scaled(skip.a, scaling.of_a));
        const Vectors b = spread(complex_scaled(skip.b, scaling.of_b));
        const Vectors right = b * spread(grid_.right);
        for_each_vector([&](std::size_t k) HWY_ATTR {
            d_.store(k, multiply_add(a, d_.load(k), b * e_.load(k)));
            if (has_slopes) slope_.store(k, multiply_add(a, slope_.load(k), right));
        });
        scale_ = scaling.scale;
    }

    HWY_INLINE void step_widely(i32 size) {
        const Point& point = orbit_[index_++];
        const i32 top = std::max(size, point.exponent + size_of(point.z));
        const Vectors reference = spread(complex_scaled(point.z, power_of_two(point.exponent - top)));
        const Vector to_top = hn::Set(d, power_of_two(scale_ - top));
        const Scaling scaling = scaling_for(size, top, 0);
        const Vector of_a = hn::Set(d, scaling.of_a);
        const Vectors right = spread(complex_scaled(grid_.right, scaling.of_b));
        for_each_vector([&](std::size_t k) HWY_ATTR {
            const Vectors z = reference + d_.load(k) * to_top;
            d_.store(k,
                     multiply_add(reference + z, d_.load(k) * of_a, e_.load(k) * hn::Set(d, scaling.of_b)));
            if (has_slopes) slope_.store(k, multiply_add(z + z, slope_.load(k) * of_a, right));
        });
        scale_ = scaling.scale;
    }

    /// Steps in plain doubles until it is time to look for a skip again. Returns false if a pixel may have
    /// escaped or need a rebase before that.
    HWY_NOINLINE bool step_plainly(i32 size) {
        rescale(0);
        const u32 stride = size < -34 ? SKIP_STEPS : (size < -24 || is_scouting_ ? 16 : 64);
        const u32 from = index_ + (size > -12 ? stride / 2 : 0);
        const u32 end = std::min(grid_.length, (from + stride - 1) / stride * stride + 1);
        const double factor = power_of_two(grid_.exponent);
        const Vectors right = spread(complex_scaled(grid_.right, factor));
        const Vector bound = hn::Set(d, has_slopes ? SMOOTH_RADIUS_SQUARED : NEAR_ESCAPE);
        std::array<Vectors, in_flight> delta;
        std::array<Vectors, in_flight> e;
        for_each_vector([&](std::size_t k) HWY_ATTR {
            delta[k] = d_.load(k);
            e[k] = e_.load(k) * hn::Set(d, factor);
        });

        const Point* point = orbit_ + index_;
        Vectors reference = spread(point->z);
        bool is_calm = true;
        while (is_calm && point != orbit_ + end) {
            const Vectors twice = reference + reference;
            reference = spread((++point)->z);
            Vector least = bound;
            Vector most = hn::Zero(d);
            for_each_vector([&](std::size_t k) HWY_ATTR {
                const Vectors sum = twice + delta[k];
                if (has_slopes) slope_.store(k, multiply_add(sum + delta[k], slope_.load(k), right));
                delta[k] = multiply_add(sum, delta[k], e[k]);
                const Vector norm = norm_of(reference + delta[k]);
                least = k == 0 ? norm : hn::Min(least, norm);
                most = k == 0 ? norm : hn::Max(most, norm);
            });
            is_calm =
                point->exponent == 0 &&
                hn::AllFalse(d, hn::Or(most > bound, least < norm_of(reference) * hn::Set(d, REBASE_RATIO)));
        }
        for_each_vector([&](std::size_t k) HWY_ATTR { d_.store(k, delta[k]); });
        index_ = static_cast<u32>(point - orbit_);
        return is_calm && index_ != grid_.length;
    }

    Columns d_{}, slope_{};  // in `scale_`
    Columns e_{};            // in the sheet's scale
    Columns seen_{};         // z at an earlier rebase, in `seen_scale_`
    Columns z_{};
    Column base_{};       // the count at index 0
    Column next_look_{};  // the count from which the next z is remembered
    HeadStart head_start_;
    std::array<u32, batch> pixels_{};
    u32 live_ = 0;  // a bit for each lane
    u32 index_ = 0;
    i32 scale_ = 0;
    i32 seen_scale_ = 0;
    i32 e_size_ = 0;
    bool is_calm_ = false;      // the last plain step has shown that nothing needs inspecting
    bool is_scouting_ = false;  // the batch is the ring, and has no results
    bool has_head_start_ = false;

    const PixelGrid grid_;
    const Point* orbit_;
    const Bla* skips_;
    Tile tile_;
    u64* results_;
    std::size_t fresh_count_ = 0;
    std::size_t next_fresh_ = 0;
    std::size_t pool_count_ = 0;
    std::array<std::uint16_t, TILE_PIXELS> fresh_;  // the pixels that have not started
    std::array<Complex, TILE_PIXELS> offsets_;
    std::array<Waiting, TILE_PIXELS> pool_;
};

void trace_tile_here(const Job& job, Tile tile, u64* results, const std::stop_token& stop) {
    if (job.grid.result == RESULT_COUNTS) {
        TileTracer<false>(job, tile, results).run(stop);
    } else {
        TileTracer<true>(job, tile, results).run(stop);
    }
}

}  // namespace
}  // namespace triptych::fractal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::fractal {

HWY_EXPORT(trace_tile_here);

void trace_tile(const Job& job, Tile tile, u64* results, const std::stop_token& stop) {
    HWY_DYNAMIC_DISPATCH(trace_tile_here)(job, tile, results, stop);
}

}  // namespace triptych::fractal
#endif
