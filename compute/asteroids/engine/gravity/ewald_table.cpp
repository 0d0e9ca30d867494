#include "compute/asteroids/engine/gravity/ewald_table.hpp"

#include <algorithm>
#include <numbers>

namespace triptych::asteroids {
namespace {

/// The Kaiser-Bessel window's parameter, which leaves the least of its spectrum on the lattice.
constexpr double window_shape = 14;
/// The natural logarithm of EWALD_CUTOFF. Libraries round it differently.
constexpr double log_of_cutoff = 0.9162907318741551;
static_assert(EWALD_CUTOFF == 2.5F);

/// The window is a sum of balls with densities (1 - r^2)^n. Within such a ball, the potential is the Taylor
/// series of the outer one in 1 - r^2, up to the power n + 1. This returns the share of the mass that has
/// each power, where n starts from `first_exponent`.
std::array<double, EWALD_TERMS> shares_of_powers(double first_exponent, std::size_t balls) {
    std::array<double, EWALD_TERMS> shares{0, 1};
    for (std::size_t ball = 1; ball < balls; ++ball) {
        const double n = first_exponent + static_cast<double>(ball);
        shares[ball + 1] = shares[ball] * window_shape * window_shape / (4 * n * (n + 1.5));
    }
    for (std::size_t power = balls; power-- > 0;) shares[power] += shares[power + 1];
    const double total = shares[0];
    for (double& share : shares) share /= total;
    return shares;
}

/// The integral of the screened potential over space, by Simpson's rule.
double integral_of_screened(const EwaldTable& table, double softening_squared) {
    if (softening_squared >= 1) return 0;
    constexpr int intervals = 2048;
    const double width = sqrt(1 - softening_squared) / intervals;
    double sum = 0;
    for (int node = 1; node < intervals; ++node) {
        const double squared = node * width * node * width;
        double screened = 0;
        const double inverse =
            differentiate_law(LAW_SCREENED, squared + softening_squared, 1, &table, 1, &screened);
        sum += (node % 2 != 0 ? 4 : 2) * squared * screened * inverse;
    }
    return 4 * std::numbers::pi * sum * width / 3;
}

}  // namespace

EwaldTable make_ewald_table(const Setup& setup) {
    EwaldTable table{};
    if (!is_periodic(&setup)) return table;
    const double cutoff = ewald_cutoff(&setup);
    int axes = 0;
    double density = 1;  // of the images
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_periodic_on(&setup, axis)) continue;
        density *= cutoff / setup.box_size[axis];
        ++axes;
    }
    const auto shares = shares_of_powers(0, EWALD_TERMS - 2);
    double taylor = 1;
    for (u32 power = 0; power < EWALD_TERMS; ++power) {
        table.smooth[power] = taylor * shares[power];
        taylor *= (power + 0.5) / (power + 1);
    }
    if (axes == 1) {
        // Seen along a line, each ball's exponent is higher by a half. The balls with the exponents in
        // between make the same window, and give a polynomial.
        const auto seen_along = shares_of_powers(-0.5, EWALD_TERMS - 1);
        table.line = density;
        table.mean[0] = -2 * log_of_cutoff * density;
        for (u32 power = 1; power < EWALD_TERMS; ++power)
            table.mean[power] = density * seen_along[power] / power;
    } else if (axes == 2) {
        table.sheet = std::numbers::pi * density;
        table.mean[0] = -2 * table.sheet;
        for (u32 power = 1; power < EWALD_TERMS; ++power)
            table.mean[power] = table.sheet * table.smooth[power - 1] / power;
    } else {
        // The mean density is taken away, as always in three dimensions, so the mean potential is 0.
        table.mean[0] = -density * integral_of_screened(table, setup.softening_squared / (cutoff * cutoff));
    }
    return table;
}

double count_images(const Setup& setup) {
    double images = 1;
    for (int axis = 0; axis < 3; ++axis)
        images *= is_periodic_on(&setup, axis) ? 2 * ewald_cutoff(&setup) / setup.box_size[axis] + 1 : 1;
    return images;
}

}  // namespace triptych::asteroids
