#include "compute/asteroids/model/collocation.hpp"

#include <algorithm>
#include <numbers>

namespace triptych::asteroids {
namespace {

constexpr std::size_t nodes = collocation_nodes;
constexpr int max_iterations = 30;
/// The largest that the last Legendre coefficients of an acceleration may be, relative to it. The error at
/// the end of a leg is then near rounding.
constexpr double smoothness = 1e-4;

/// The method's coefficients, for a leg of length 1. The first index is the node whose value they multiply.
struct Coefficients {
    using Terms = std::array<double, TRACK_TERMS>;

    AtNodes times{}, weights{};
    std::array<AtNodes, nodes> to_velocity{}, to_position{};
    std::array<AtNodes, 2> to_last_coefficients{};
    std::array<Terms, nodes> value_terms{}, position_terms{};
};

using Polynomial = std::array<long double, TRACK_TERMS>;

long double value_at(const Polynomial& polynomial, long double x) {
    long double value = 0;
    for (std::size_t term = polynomial.size(); term-- != 0;) value = value * x + polynomial[term];
    return value;
}

/// The integral from -1, over a time that passes half as fast as the variable.
Polynomial integral_of(const Polynomial& polynomial) {
    Polynomial integral{};
    for (std::size_t term = 1; term < integral.size(); ++term)
        integral[term] = polynomial[term - 1] / static_cast<long double>(2 * term);
    integral[0] = -value_at(integral, -1);
    return integral;
}

std::array<long double, nodes + 1> legendre_at(long double x) {
    std::array<long double, nodes + 1> values{1, x};
    for (std::size_t n = 1; n < nodes; ++n) {
        const auto order = static_cast<long double>(n);
        values[n + 1] = ((2 * order + 1) * x * values[n] - order * values[n - 1]) / (order + 1);
    }
    return values;
}

std::array<long double, nodes> legendre_roots() {
    std::array<long double, nodes> roots{};
    for (std::size_t i = 0; i < nodes; ++i) {
        long double x = -std::cos(std::numbers::pi * (static_cast<double>(i) + 0.75) / (nodes + 0.5));
        for (int iteration = 0; iteration < 8; ++iteration) {
            const auto at = legendre_at(x);
            x -= at[nodes] * (x * x - 1) / (nodes * (x * at[nodes] - at[nodes - 1]));
        }
        roots[i] = x;
    }
    return roots;
}

Coefficients make_coefficients() {
    const std::array<long double, nodes> roots = legendre_roots();
    Coefficients made;
    for (std::size_t j = 0; j < nodes; ++j) {
        Polynomial lagrange{1};
        for (std::size_t other = 0; other < nodes; ++other) {
            for (std::size_t term = nodes; other != j && term-- != 0;)
                lagrange[term] = ((term != 0 ? lagrange[term - 1] : 0) - roots[other] * lagrange[term]) /
                                 (roots[j] - roots[other]);
        }
        const Polynomial once = integral_of(lagrange);
        const Polynomial twice = integral_of(once);
        made.times[j] = static_cast<double>((roots[j] + 1) / 2);
        made.weights[j] = static_cast<double>(value_at(once, 1));
        for (std::size_t i = 0; i < nodes; ++i) {
            made.to_velocity[j][i] = static_cast<double>(value_at(once, roots[i]));
            made.to_position[j][i] = static_cast<double>(value_at(twice, roots[i]));
        }
        for (std::size_t last = 0; last < 2; ++last) {
            const std::size_t order = nodes - 1 - last;
            made.to_last_coefficients[last][j] = static_cast<double>(2 * order + 1) * made.weights[j] *
                                                 static_cast<double>(legendre_at(roots[j])[order]);
        }
        for (std::size_t term = 0; term < TRACK_TERMS; ++term) {
            made.value_terms[j][term] = static_cast<double>(lagrange[term]);
            made.position_terms[j][term] = static_cast<double>(twice[term]);
        }
    }
    return made;
}

const Coefficients& coefficients() {
    static const Coefficients made = make_coefficients();
    return made;
}

double weighted_sum(const AtNodes& weights, const AtNodes& values) {
    double sum = 0;
    for (std::size_t i = 0; i < nodes; ++i) sum += weights[i] * values[i];
    return sum;
}

/// Sets the positions and velocities that follow from the accelerations. Returns the largest change of a
/// position, relative to its size.
double integrate(const Motion& start, double length, PathAtNodes& path) {
    const Coefficients& method = coefficients();
    double change = 0;
    double size = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        AtNodes once{};
        AtNodes twice{};
        for (std::size_t j = 0; j < nodes; ++j) {
            for (std::size_t i = 0; i < nodes; ++i) {
                once[i] += method.to_velocity[j][i] * path.acceleration[axis][j];
                twice[i] += method.to_position[j][i] * path.acceleration[axis][j];
            }
        }
        const double last = path.position[axis].back();
        for (std::size_t i = 0; i < nodes; ++i) {
            path.velocity[axis][i] = start.velocity[axis] + length * once[i];
            path.position[axis][i] =
                start.position[axis] + length * (method.times[i] * start.velocity[axis] + length * twice[i]);
        }
        change += fabs(path.position[axis].back() - last);
        size += fabs(last) + fabs(start.position[axis]);
    }
    return change == 0 ? 0 : change / (size + change);
}

bool is_smooth(const PathAtNodes& path) {
    double tail = 0;
    double size = 0;
    for (const AtNodes& values : path.acceleration) {
        for (const AtNodes& weights : coefficients().to_last_coefficients)
            tail += fabs(weighted_sum(weights, values));
        size += fabs(values.front()) + fabs(values[nodes / 2]) + fabs(values.back());
    }
    return tail <= smoothness * size;
}

void set_terms(const VectorAtNodes& values, const std::array<Coefficients::Terms, nodes>& basis,
               double factor, Track& track) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        Coefficients::Terms terms{};
        for (std::size_t j = 0; j < nodes; ++j) {
            for (std::size_t term = 0; term < TRACK_TERMS; ++term)
                terms[term] += basis[j][term] * values[axis][j];
        }
        for (std::size_t term = 0; term < TRACK_TERMS; ++term) track.terms[term][axis] = factor * terms[term];
    }
}

void tabulate(const Motion& first, const Motion& last, double length, Track& track) {
    track.nodes[0] = first;
    for (int node = 1; node < TRACK_INTERVALS; ++node)
        track.nodes[node] = track_polynomial(&track, static_cast<double>(node) / TRACK_INTERVALS, length);
    track.nodes[TRACK_INTERVALS] = last;
}

}  // namespace

bool collocate(std::span<const Motion> starts, double length, const Accelerate& accelerate,
               std::span<PathAtNodes> paths) {
    for (std::size_t body = 0; body < paths.size(); ++body) {
        paths[body] = {};
        integrate(starts[body], length, paths[body]);
    }
    double last_change = 1;
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
        accelerate(paths);
        double change = 0;
        for (std::size_t body = 0; body < paths.size(); ++body) {
            const double own = integrate(starts[body], length, paths[body]);
            if (std::isnan(own)) return false;
            change = std::max(change, own);
        }
        // The changes fall ever faster, until rounding stops them.
        const bool has_reached_rounding =
            change * change < 1e-17 * last_change || (change < 1e-14 && change >= last_change);
        if (has_reached_rounding && (iteration != 0 || change == 0))
            return std::ranges::all_of(paths, is_smooth);
        last_change = change;
    }
    return false;
}

Motion end_of(const Motion& start, const PathAtNodes& path, double length) {
    const Coefficients& method = coefficients();
    AtNodes to_position{};
    for (std::size_t j = 0; j < nodes; ++j) to_position[j] = method.weights[j] * method.times[nodes - 1 - j];
    Motion end = start;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        end.position[axis] +=
            length * (start.velocity[axis] + length * weighted_sum(to_position, path.acceleration[axis]));
        end.velocity[axis] += length * weighted_sum(method.weights, path.acceleration[axis]);
    }
    return end;
}

void make_track(const Motion& start, const PathAtNodes& path, double length, Track& track) {
    set_terms(path.acceleration, coefficients().position_terms, length * length, track);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        track.terms[0][axis] += start.position[axis] + 0.5 * length * start.velocity[axis];
        track.terms[1][axis] += 0.5 * length * start.velocity[axis];
    }
    tabulate(start, end_of(start, path, length), length, track);
}

void interpolate(const VectorAtNodes& values, const Triple& first, const Triple& last, double length,
                 Track& track) {
    set_terms(values, coefficients().value_terms, 1, track);
    tabulate({{first[0], first[1], first[2]}, {}}, {{last[0], last[1], last[2]}, {}}, length, track);
}

}  // namespace triptych::asteroids
