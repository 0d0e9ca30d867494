// Pixels advance together in passes of iterations with no escape test. After a pass, those that escaped are
// taken back to its start and replayed with the test, and the rest are packed so that no lane idles.

#include "compute/fractal/engine/cpu/vector_escape.hpp"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/fractal/engine/cpu/vector_escape.cpp"
#include <hwy/foreach_target.h>

#include "compute/device/cpu/packer-inl.hpp"
#include "compute/fractal/engine/cpu/vector_complex-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::fractal::HWY_NAMESPACE {
namespace {

using Row = std::array<double, max_strip_pixels + 2 * batch>;

struct alignas(64) Orbits {
    Row c_re, c_im, re, im, pixel;
    std::size_t count = 0;

    /// Fills the last batch up with orbits of `c`.
    void pad(double c) {
        for (Row* row : {&c_re, &c_im, &re, &im, &pixel}) std::fill_n(row->data() + count, batch, c);
    }
};

HWY_INLINE void iterate(Vector& re, Vector& im, Vector c_re, Vector c_im) {
    const Vector product = re * im;
    re = (re * re - im * im) + c_re;
    im = hn::MulAdd(product, hn::Set(d, 2), c_im);  // doubling is exact, so fusing changes no bit
}

using Packer = triptych::HWY_NAMESPACE::Packer<Doubles>;

HWY_INLINE void pack(Vector values, const Packer& kept, Row& row, std::size_t at) {
    kept.store(values, row.data() + at);
}

class Strip {
public:
    Strip(const Raster& raster, std::span<u64> results) : raster_(raster), results_(results) {}

    void run(u32 first_pixel) {
        start(first_pixel);
        for (u64 done = 0, pass = 1; live_.count != 0 && done < raster_.max_iterations; ++pass) {
            const u64 length =
                std::min(std::clamp<u64>(done / 32 * 8, 16, 128), raster_.max_iterations - done);
            advance(length, (pass & (pass - 1)) == 0);
            replay(done, length);
            done += length;
        }
    }

private:
    void start(u32 first_pixel) {
        std::ranges::fill(results_, raster_.max_iterations);
        std::size_t count = 0;
        for (u32 index = 0; index < results_.size();) {
            const u32 pixel = first_pixel + index;
            const double im = pixel_im(raster_, pixel / raster_.width);
            for (u32 column = pixel % raster_.width; column < raster_.width && index < results_.size();
                 ++column) {
                const double re = pixel_re(raster_, column);
                live_.c_re[count] = re;
                live_.c_im[count] = im;
                live_.pixel[count] = index++;
                count += static_cast<std::size_t>(!in_main_bulbs({re, im}));
            }
        }
        live_.count = count;
        for (Row* row : {&live_.re, &live_.im, &saved_re_, &saved_im_})
            std::fill_n(row->data(), count + batch, 0);
    }

    /// Iterates the live pixels `length` times. An orbit that is exactly where it was at the last `remember`
    /// is periodic, and so interior.
    void advance(u64 length, bool remember) {
        live_.pad(0);
        const std::size_t count = std::exchange(live_.count, 0);
        escaped_.count = 0;
        for (std::size_t base = 0; base < count; base += batch) {
            std::array<Vector, in_flight> re, im, c_re, c_im;
            load(live_, base, re, im, c_re, c_im);
            for (u64 i = 0; i < length; ++i) {
#pragma GCC unroll 4
                for (std::size_t k = 0; k < in_flight; ++k) iterate(re[k], im[k], c_re[k], c_im[k]);
            }
#pragma GCC unroll 4
            for (std::size_t k = 0; k < in_flight; ++k) {
                const std::size_t at = base + k * lanes;
                if (at < count)
                    partition(at, hn::FirstN(d, std::min(lanes, count - at)), re[k], im[k], remember);
            }
        }
    }

    HWY_INLINE static void load(const Orbits& from, std::size_t base, auto& re, auto& im, auto& c_re,
                                auto& c_im) {
#pragma GCC unroll 4
        for (std::size_t k = 0; k < in_flight; ++k) {
            re[k] = hn::LoadU(d, &from.re[base + k * lanes]);
            im[k] = hn::LoadU(d, &from.im[base + k * lanes]);
            c_re[k] = hn::LoadU(d, &from.c_re[base + k * lanes]);
            c_im[k] = hn::LoadU(d, &from.c_im[base + k * lanes]);
        }
    }

    HWY_INLINE void partition(std::size_t at, hn::Mask<Doubles> used, Vector re, Vector im, bool remember) {
        const Vector c_re = hn::LoadU(d, &live_.c_re[at]);
        const Vector c_im = hn::LoadU(d, &live_.c_im[at]);
        const Vector pixel = hn::LoadU(d, &live_.pixel[at]);
        const Vector saved_re = hn::LoadU(d, &saved_re_[at]);
        const Vector saved_im = hn::LoadU(d, &saved_im_[at]);
        const auto bounded = re * re + im * im <= hn::Set(d, 4);  // false after an overflow too

        if (const Packer gone(hn::AndNot(bounded, used)); gone.count() != 0) {
            pack(hn::LoadU(d, &live_.re[at]), gone, escaped_.re, escaped_.count);
            pack(hn::LoadU(d, &live_.im[at]), gone, escaped_.im, escaped_.count);
            pack(c_re, gone, escaped_.c_re, escaped_.count);
            pack(c_im, gone, escaped_.c_im, escaped_.count);
            pack(pixel, gone, escaped_.pixel, escaped_.count);
            escaped_.count += gone.count();
        }

        const Packer kept(hn::AndNot(hn::And(re == saved_re, im == saved_im), hn::And(bounded, used)));
        pack(re, kept, live_.re, live_.count);
        pack(im, kept, live_.im, live_.count);
        pack(c_re, kept, live_.c_re, live_.count);
        pack(c_im, kept, live_.c_im, live_.count);
        pack(pixel, kept, live_.pixel, live_.count);
        pack(remember ? re : saved_re, kept, saved_re_, live_.count);
        pack(remember ? im : saved_im, kept, saved_im_, live_.count);
        live_.count += kept.count();
    }

    /// Repeats the last pass for the pixels that escaped in it, to find their counts.
    void replay(u64 done, u64 length) {
        escaped_.pad(1e6);
        const Vector limit = hn::Set(d, 4);
        for (std::size_t base = 0; base < escaped_.count; base += batch) {
            std::array<Vector, in_flight> re, im, c_re, c_im, norm, taken;
            load(escaped_, base, re, im, c_re, c_im);
            norm.fill(hn::Zero(d));
            taken.fill(hn::Zero(d));
            for (u64 i = 0; i < length; ++i) {
                Vector smallest = hn::Set(d, 1e300);
#pragma GCC unroll 4
                for (std::size_t k = 0; k < in_flight; ++k) {
                    const auto inside = norm[k] <= limit;
                    iterate(re[k], im[k], c_re[k], c_im[k]);
                    norm[k] = hn::IfThenElse(inside, re[k] * re[k] + im[k] * im[k], norm[k]);
                    taken[k] += hn::IfThenElseZero(inside, hn::Set(d, 1));
                    smallest = hn::Min(smallest, norm[k]);
                }
                if (hn::AllFalse(d, smallest <= limit)) break;
            }
            std::array<double, batch> values;
            for (std::size_t k = 0; k < in_flight; ++k) hn::StoreU(taken[k], d, &values[k * lanes]);
            for (std::size_t i = 0; i < std::min(batch, escaped_.count - base); ++i)
                results_[static_cast<u32>(escaped_.pixel[base + i])] = done + static_cast<u32>(values[i]);
        }
    }

    Orbits live_;
    Orbits escaped_;
    Row saved_re_;
    Row saved_im_;
    const Raster raster_;
    std::span<u64> results_;
};

void count_strip_here(const Raster& raster, u32 first_pixel, std::span<u64> counts) {
    Strip(raster, counts).run(first_pixel);
}

}  // namespace
}  // namespace triptych::fractal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::fractal {

HWY_EXPORT(count_strip_here);

void count_strip(const Raster& raster, u32 first_pixel, std::span<u64> counts) {
    HWY_DYNAMIC_DISPATCH(count_strip_here)(raster, first_pixel, counts);
}

}  // namespace triptych::fractal
#endif
