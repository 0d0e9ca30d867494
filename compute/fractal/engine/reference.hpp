#pragma once

#include <functional>

#include "compute/fractal/engine/bla_table.hpp"
#include "compute/fractal/model/big_complex.hpp"

namespace triptych::fractal {

/// Is told the share of the work that is done, and returns whether to go on.
using ProgressCallback = std::function<bool(double share)>;

/// The orbit of one point in full precision, rounded for perturbation, and its skips. It is computed only as
/// far as views need it. Pixel sizes are binary logarithms.
class Reference {
public:
    /// 56 bytes each, with the skips.
    static constexpr std::size_t max_points = std::size_t{1} << 27;

    /// The orbit of 0, against which perturbation is plain iteration.
    Reference();
    /// With enough bits for pixels down to `finest_pixel`.
    Reference(BigComplex c, double finest_pixel);

    /// Computes on until the orbit serves such pixels up to `limit` iterations. Returns false if patience
    /// ran out first; the next call goes on from there. Throws std::length_error beyond `max_points`.
    bool extend(double pixel, u64 limit, const ProgressCallback& patience);

    [[nodiscard]] const BigComplex& point() const { return c_; }
    [[nodiscard]] double finest_pixel() const { return finest_pixel_; }
    [[nodiscard]] bool is_direct() const { return is_direct_; }
    [[nodiscard]] std::span<const Point> orbit() const { return orbit_; }
    [[nodiscard]] std::span<const Bla> skips() const { return table_.skips(); }

private:
    /// Brent's search for a cycle, from the point nearest to 0 in each window of doubling length.
    struct CycleSearch {
        struct Visit {
            ComplexFloatExp z;
            double growth = 0;
        };
        double growth = 0;  ///< the binary logarithm of dZ/dZ_1
        Visit nearest{ComplexFloatExp(1e9)};
        Visit remembered{ComplexFloatExp(1e9)};

        bool is_attracted(const ComplexFloatExp& z, std::size_t index);
    };

    void step();
    [[nodiscard]] bool may_end(double pixel) const;

    BigComplex c_;
    BigComplex z_;
    ComplexFloatExp rough_z_;
    ComplexFloatExp slope_;  // dZ/dC
    double finest_pixel_;
    bool is_direct_ = false;
    bool is_complete_ = false;  // it has escaped, or has settled into a cycle
    CycleSearch cycle_;
    std::vector<Point> orbit_;
    BlaTable table_;
};

}  // namespace triptych::fractal
