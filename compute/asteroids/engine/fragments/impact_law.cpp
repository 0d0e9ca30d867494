#include "compute/asteroids/engine/fragments/impact_law.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace triptych::asteroids {
namespace {

/// Beta: the number of fragments that are wider than D falls as D to the minus this.
constexpr double size_slope = 2.85;

/// The part of the threshold of disruption that is due to gravity, for two equal bodies that meet head-on.
double gravity_threshold(double mass, double density, const ImpactLaw& law) {
    const double radius =
        std::cbrt(mass / (4 * std::numbers::pi / 3 * (law.density > 0 ? law.density : density)));
    return law.dissipation * 0.6 * law.gravity * mass / radius;
}

/// The largest remnant over the total mass, if the fraction `interacting` of the projectile meets the target.
double remnant_share(double target, double projectile, double interacting, double speed, double density,
                     const ImpactLaw& law) {
    const double total = target + projectile;
    const double reduced = target * (projectile / total);
    const double reduced_interacting =
        target * (interacting * projectile / (target + interacting * projectile));
    const double threshold = (gravity_threshold(total, density, law) + law.strength) *
                             std::pow(total / (4 * reduced), 2 / (3 * law.coupling) - 1) *
                             std::pow(reduced / reduced_interacting, 2 - 1.5 * law.coupling);
    const double energy = 0.5 * reduced / total * speed * speed;
    if (energy < 1.8 * threshold) return 1 - 0.5 * energy / threshold;
    return threshold > 0 ? 0.1 * std::pow(energy / (1.8 * threshold), -1.5) : 0;
}

/// What is left of a grazing projectile. It is the target of the part of the other body that it ploughs
/// through.
double projectile_remnant(const Impact& impact, double depth, double density, const ImpactLaw& law) {
    const double large = impact.target_radius;
    const double small = impact.projectile_radius;
    const double angle = 2 * std::acos(std::clamp((depth - small) / small, -1.0, 1.0));
    const double area = small * small * (std::numbers::pi - 0.5 * (angle - std::sin(angle)));
    const double length = 2 * std::sqrt(std::max(depth * (large - 0.25 * depth), 0.0));
    const double ploughed = impact.target_mass *
                            std::min(area * length / (4 * std::numbers::pi / 3 * large * large * large), 1.0);
    if (!(ploughed > 0)) return impact.projectile_mass;
    const double share = remnant_share(impact.projectile_mass, ploughed, 1, impact.speed, density, law);
    return std::min(share * (impact.projectile_mass + ploughed), impact.projectile_mass);
}

}  // namespace

Verdict judge(const Impact& impact, const ImpactLaw& law) {
    using enum Verdict::Regime;
    const double large = impact.target_radius;
    const double small = impact.projectile_radius;
    const double total = impact.target_mass + impact.projectile_mass;
    const double density =
        total / (4 * std::numbers::pi / 3 * (large * large * large + small * small * small));
    const double depth = (large + small) * (1 - impact.parameter);
    const double interacting =
        depth < 2 * small ? depth * depth * (3 * small - depth) / (4 * small * small * small) : 1;

    const double meeting = impact.target_mass + interacting * impact.projectile_mass;
    const double meeting_radius = std::cbrt(meeting / (4 * std::numbers::pi / 3 * density));
    if (impact.speed * impact.speed < 2 * law.gravity * meeting / meeting_radius) return {merger, total};
    if (!(interacting > 0)) return {rebound};

    const double remnant = total * remnant_share(impact.target_mass, impact.projectile_mass, interacting,
                                                 impact.speed, density, law);
    if (remnant < impact.target_mass) return {disruption, remnant};
    if (impact.parameter > large / (large + small))
        return {hit_and_run, projectile_remnant(impact, depth, density, law)};
    // The target would keep a part of the projectile, which takes gravity.
    if (law.strength > gravity_threshold(total, density, law)) return {rebound};
    return {disruption, remnant};
}

std::vector<double> fragment_masses(double total, double remnant, double least, std::size_t most_debris) {
    remnant = std::max(remnant, least);
    const double debris = total - remnant;
    if (debris < least || most_debris == 0) return {total};
    const double pieces =
        std::clamp(std::floor(debris / (1.5 * least)), 1.0, static_cast<double>(most_debris));
    const double second = std::clamp((3 - size_slope) / (2 * size_slope) * debris, least, remnant);
    std::vector<double> masses(static_cast<std::size_t>(pieces) + 1, total / (pieces + 1));
    if (pieces * remnant <= debris) return masses;

    // The tail ends at the last piece, so its slope is the one with which it holds the dust's mass too.
    const auto fill_tail = [&](double exponent) {
        for (std::size_t rank = 1; rank < masses.size(); ++rank)
            masses[rank] = std::max(second * std::pow(0.5 * static_cast<double>(rank + 1), -exponent), least);
        return std::accumulate(masses.begin() + 1, masses.end(), 0.0);
    };
    double exponent = 0;
    for (int halving = 0; halving < 24; ++halving) {
        const double steeper = exponent + std::ldexp(2.0, -halving);
        if (fill_tail(steeper) > debris) exponent = steeper;
    }
    const double scale = debris / fill_tail(exponent);
    for (double& mass : masses) mass = std::min(mass * scale, remnant);
    masses[0] = total - std::accumulate(masses.begin() + 1, masses.end(), 0.0);
    return masses;
}

}  // namespace triptych::asteroids
