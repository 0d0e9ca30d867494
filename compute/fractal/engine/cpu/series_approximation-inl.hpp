// Series approximation for one tile, which lets its pixels start far along their orbits. For most of an
// orbit, delta_z is a smooth function of delta_c across a tile. So one batch of probe points on a ring around
// the tile is iterated first, and the polynomial through them starts every pixel from the last iteration at
// which it still fitted. Highway includes this once for each instruction set.
#if defined(TRIPTYCH_SERIES_APPROXIMATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_SERIES_APPROXIMATION_INL
#undef TRIPTYCH_SERIES_APPROXIMATION_INL
#else
#define TRIPTYCH_SERIES_APPROXIMATION_INL
#endif

#include <numbers>

#include "compute/fractal/engine/cpu/vector_complex-inl.hpp"
#include "compute/fractal/engine/perturbation.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::fractal::HWY_NAMESPACE {

class SeriesApproximation {
public:
    /// How far the probes have come: their index in the reference orbit, their scale, and their count at
    /// index 0.
    struct Progress {
        u32 index = 0;
        i32 scale = 0;
        double base = 0;
    };

    /// The ring is off the tile's centre, where the symmetry of a minibrot could hide its highest terms.
    SeriesApproximation(const PixelGrid& grid, Tile tile)
        : centre_(delta_c_of(grid, tile.column + TILE_SIDE / 2 + 1, tile.row + TILE_SIDE / 2)),
          radius_(complex_scaled(grid.right, ring_pixels)) {}

    [[nodiscard]] Complex ring_point(u32 lane) const {
        return complex_plus(centre_, complex_times(radius_, roots()[lane]));
    }

    /// Keeps the ring's state, and returns true, if a polynomial still fits it.
    bool try_advance(const ComplexBatch& ring, const Progress& progress) {
        double largest = 0;
        double diameter = 0;
        for (u32 lane = 0; lane < batch; ++lane) {
            largest = std::max(largest, extent_of(ring.at(lane)));
            diameter =
                std::max(diameter, extent_of({ring.re[lane] - ring.re[0], ring.im[lane] - ring.im[0]}));
        }
        const double error =
            8 * (extent_of(coefficient(ring, batch - 1)) + extent_of(coefficient(ring, batch - 2))) +
            0x1p-50 * largest;
        if (!(error * ring_pixels <= tolerance_pixels / 8 * diameter)) return false;
        ring_ = ring;
        progress_ = progress;
        error_ = error;
        return true;
    }

    /// Computes the polynomial from the last state that `try_advance` kept.
    void fit() {
        for (u32 power = 0; power < batch; ++power) coefficients_[power] = coefficient(ring_, power);
    }

    [[nodiscard]] const Progress& progress() const { return progress_; }

    /// Sets delta_z, and its derivative by the column, for the offsets `delta_c`. Returns the lanes in which
    /// that is exact enough; next to a minibrot inside the tile, delta_z changes too little for that.
    HWY_INLINE u32 evaluate(const ComplexBatch& delta_c, ComplexBatch& deltas,
                            ComplexBatch& derivatives) const {
        const double norm = fractal::norm_of(radius_);
        std::array<ComplexVector, in_flight> at, value, derivative;
        for_each_vector([&](std::size_t k) HWY_ATTR {
            at[k] =
                (delta_c.load(k) - broadcast(centre_)) * broadcast({radius_.re / norm, -radius_.im / norm});
            value[k] = derivative[k] = broadcast({0, 0});
        });
        for (std::size_t power = batch; power-- != 0;) {
            for_each_vector([&](std::size_t k) HWY_ATTR {
                derivative[k] = multiply_add(derivative[k], at[k], value[k]);
                value[k] = multiply_add(value[k], at[k], broadcast(coefficients_[power]));
            });
        }
        u32 exact = 0;
        for_each_vector([&](std::size_t k) HWY_ATTR {
            derivative[k] = derivative[k] * hn::Set(d, 1 / ring_pixels);
            deltas.store(k, value[k]);
            derivatives.store(k, derivative[k]);
            exact |= bits_of(k, hn::Abs(derivative[k].re) + hn::Abs(derivative[k].im) >
                                    hn::Set(d, error_ / tolerance_pixels));
        });
        return exact;
    }

private:
    /// The ring's radius. It leaves room around the tile's corners, so that the ring escapes before any pixel
    /// does.
    static constexpr double ring_pixels = 28;
    /// The error that is allowed, which is as much as BLAs move a point.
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

    /// A coefficient of the polynomial through the ring, by the discrete Fourier transform.
    static Complex coefficient(const ComplexBatch& ring, std::size_t power) {
        const std::array<Complex, batch>& twiddles = roots();
        Complex sum{0, 0};
        for (u32 lane = 0; lane < batch; ++lane)
            sum = complex_plus(sum, complex_times(ring.at(lane), twiddles[(batch - power) * lane % batch]));
        return complex_scaled(sum, 1.0 / batch);
    }

    ComplexBatch ring_{};
    Complex centre_;
    Complex radius_;
    Progress progress_;
    double error_ = 0;
    std::array<Complex, batch> coefficients_{};
};

}  // namespace triptych::fractal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
