// For most of its orbit, d is a smooth function of e across a tile. So one batch of points on a ring around
// the tile goes ahead, and the polynomial through them starts every pixel from the last place where it still
// fitted. Highway includes this once for each instruction set.
#if defined(TRIPTYCH_HEAD_START_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_HEAD_START_INL
#undef TRIPTYCH_HEAD_START_INL
#else
#define TRIPTYCH_HEAD_START_INL
#endif

#include <numbers>

#include "compute/fractal/engine/cpu/vector_complex-inl.hpp"
#include "compute/fractal/engine/perturbation.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::fractal::HWY_NAMESPACE {

class HeadStart {
public:
    /// Where a batch is on its way.
    struct Progress {
        u32 index = 0;
        i32 scale = 0;
        double base = 0;
    };

    /// The ring is off the tile's centre, where the symmetry of a minibrot could hide its highest terms.
    HeadStart(const PixelGrid& grid, Tile tile)
        : centre_(offset_of(grid, tile.column + TILE_SIDE / 2 + 1, tile.row + TILE_SIDE / 2)),
          radius_(complex_scaled(grid.right, ring_pixels)) {}

    [[nodiscard]] Complex ring_point(u32 lane) const {
        return complex_plus(centre_, complex_times(radius_, roots()[lane]));
    }

    /// Keeps the ring's state, and returns true, if a polynomial still fits it.
    bool offer(const Columns& ring, const Progress& progress) {
        double largest = 0;
        double spread = 0;
        for (u32 lane = 0; lane < batch; ++lane) {
            largest = std::max(largest, extent_of(ring.at(lane)));
            spread = std::max(spread, extent_of({ring.re[lane] - ring.re[0], ring.im[lane] - ring.im[0]}));
        }
        const double error =
            8 * (extent_of(coefficient(ring, batch - 1)) + extent_of(coefficient(ring, batch - 2))) +
            0x1p-50 * largest;
        if (!(error * ring_pixels <= tolerance_pixels / 8 * spread)) return false;
        ring_ = ring;
        progress_ = progress;
        error_ = error;
        return true;
    }

    /// After the last offer.
    void fit() {
        for (u32 power = 0; power < batch; ++power) coefficients_[power] = coefficient(ring_, power);
    }

    [[nodiscard]] const Progress& progress() const { return progress_; }

    /// Sets d, and its derivative by the column, for the offsets `e`. Returns the lanes in which that is
    /// exact enough; next to a minibrot inside the tile, d changes too little for that.
    HWY_INLINE u32 start(const Columns& e, Columns& deltas, Columns& slopes) const {
        const double norm = fractal::norm_of(radius_);
        std::array<Vectors, in_flight> at, value, slope;
        for_each_vector([&](std::size_t k) HWY_ATTR {
            at[k] = (e.load(k) - spread(centre_)) * spread({radius_.re / norm, -radius_.im / norm});
            value[k] = slope[k] = spread({0, 0});
        });
        for (std::size_t power = batch; power-- != 0;) {
            for_each_vector([&](std::size_t k) HWY_ATTR {
                slope[k] = multiply_add(slope[k], at[k], value[k]);
                value[k] = multiply_add(value[k], at[k], spread(coefficients_[power]));
            });
        }
        u32 exact = 0;
        for_each_vector([&](std::size_t k) HWY_ATTR {
            slope[k] = slope[k] * hn::Set(d, 1 / ring_pixels);
            deltas.store(k, value[k]);
            slopes.store(k, slope[k]);
            exact |= bits_of(
                k, hn::Abs(slope[k].re) + hn::Abs(slope[k].im) > hn::Set(d, error_ / tolerance_pixels));
        });
        return exact;
    }

private:
    /// With room around the tile's corners, so that the ring escapes before any pixel does.
    static constexpr double ring_pixels = 28;
    /// As much as skips move a point.
    static constexpr double tolerance_pixels = 0x1p-23;

    static double extent_of(Complex z) { return fabs(z.re) + fabs(z.im); }

    static const std::array<Complex, batch>& roots() {
        static const auto of_unity = [] {
            std::array<Complex, batch> all{};
            for (std::size_t k = 0; k < batch; ++k) {
                const double angle = 2 * std::numbers::pi * static_cast<double>(k) / batch;
                all[k] = {std::cos(angle), std::sin(angle)};
            }
            return all;
        }();
        return of_unity;
    }

    /// By the discrete Fourier transform.
    static Complex coefficient(const Columns& ring, std::size_t power) {
        const std::array<Complex, batch>& turns = roots();
        Complex sum{0, 0};
        for (u32 lane = 0; lane < batch; ++lane)
            sum = complex_plus(sum, complex_times(ring.at(lane), turns[(batch - power) * lane % batch]));
        return complex_scaled(sum, 1.0 / batch);
    }

    Columns ring_{};
    Complex centre_;
    Complex radius_;
    Progress progress_;
    double error_ = 0;
    std::array<Complex, batch> coefficients_{};
};

}  // namespace triptych::fractal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
