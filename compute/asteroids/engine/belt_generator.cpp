#include "compute/asteroids/engine/belt_generator.hpp"

#include <algorithm>

#include "compute/asteroids/model/body.h"

namespace triptych::asteroids {
namespace {

/// Returns an orbit that librates in the resonance, and the mean anomaly on it. Trojans lie around the points
/// 60° before and behind the planet. The others meet the planet far from their aphelia, which protects them.
std::pair<Orbit, double> resonant_orbit(const GeneratorSettings::Resonance& resonance,
                                        const PlanetOrbit& planet, const GeneratorSettings& settings,
                                        double gm, RandomNumbers& random) {
    using std::numbers::pi;
    const double p = resonance.orbits;
    const double q = resonance.planet_orbits;
    const double axis = std::cbrt(gm * std::pow(planet.period * q / p / (2 * pi), 2));
    const double inclination = settings.thickness * sqrt(-std::log(1 - random.uniform()));
    const double node = 2 * pi * random.uniform();
    const double anomaly = 2 * pi * p * random.uniform();
    const double libration = std::clamp(random.normal(), -2.5, 2.5);
    if (p == q) {
        const double side = random.uniform() < 0.5 ? -1 : 1;
        const double longitude = planet.mean_longitude + side * (1.08 + 0.14 * libration);
        const double e = std::min(settings.eccentricity * random.uniform(), 0.15);
        const double own_axis = axis * (1 + 0.006 * std::clamp(random.normal(), -2.5, 2.5));
        return {{own_axis * (1 - e), e, inclination, node, longitude - anomaly - node}, anomaly};
    }
    // The resonant angle is p times the planet's longitude from the pericentre, less q times the anomaly.
    const double angle = ((resonance.orbits - resonance.planet_orbits) % 2 == 0 ? pi : 0) + 0.4 * libration;
    const double e = 0.12 + 0.14 * random.uniform();
    return {{axis * (1 - e), e, inclination, node, planet.mean_longitude - (q * anomaly + angle) / p - node},
            anomaly};
}

/// Returns an orbit of the belt itself, and the mean anomaly on it.
std::pair<Orbit, double> belt_orbit(const GeneratorSettings& settings, std::size_t index,
                                    RandomNumbers& random) {
    const auto angle = [&] { return 2 * std::numbers::pi * random.uniform(); };
    const auto rayleigh = [&](double rms) { return rms * sqrt(-std::log(1 - random.uniform())); };
    // Multiples of the golden ratio fill an interval evenly, however many there are.
    const double place =
        settings.is_even ? std::fmod(static_cast<double>(index) * std::numbers::phi, 1.0) : random.uniform();
    const double axis = settings.size * (1 - place * (1 - settings.inner));
    const double eccentricity = std::min(rayleigh(settings.eccentricity), 0.95);
    const Orbit orbit{axis * (1 - eccentricity), eccentricity, rayleigh(settings.thickness), angle(),
                      angle()};
    return {orbit, angle()};
}

}  // namespace

std::optional<PlanetOrbit> orbit_of_heaviest(std::span<const Body> planets, const Physics& physics) {
    if (planets.empty() || physics.attractors.empty()) return std::nullopt;
    const Body& planet = *std::ranges::max_element(planets, {}, &Body::mass);
    Attractor centre = physics.attractors[0];
    if (physics.gravity.recoils) centre.gm += physics.gravity.constant * planet.mass;
    const std::optional<Orbit> orbit = orbit_of(planet, centre);
    if (!orbit || orbit->eccentricity >= 1) return std::nullopt;
    Triple offset{};
    for (std::size_t i = 0; i < 3; ++i) offset[i] = planet.position[i] - centre.position[i];
    const double e = orbit->eccentricity;
    const double anomaly =
        std::atan2(dot_3(offset.data(), orbit->in_space(0, 1).data()) / sqrt(1 - e * e),
                   dot_3(offset.data(), orbit->in_space(1, 0).data()) + e * orbit->semi_major_axis());
    return PlanetOrbit{*orbit, 2 * std::numbers::pi / orbit->mean_motion(centre.gm),
                       orbit->node + orbit->argument + anomaly - e * std::sin(anomaly)};
}

void put_in_belt(Body& body, std::size_t index, const GeneratorSettings& settings, const Attractor& centre,
                 const std::optional<PlanetOrbit>& planet, RandomNumbers& random) {
    double lot = settings.resonances.empty() ? 0 : random.uniform();
    auto resonance = settings.resonances.begin();
    while (resonance != settings.resonances.end() && lot >= resonance->share) lot -= resonance++->share;
    const auto [orbit, anomaly] = planet && resonance != settings.resonances.end()
                                      ? resonant_orbit(*resonance, *planet, settings, centre.gm, random)
                                      : belt_orbit(settings, index, random);
    put_on_orbit(body, orbit, centre.gm, anomaly / orbit.mean_motion(centre.gm));
    for (std::size_t i = 0; i < 3; ++i) body.position[i] += centre.position[i];
}

}  // namespace triptych::asteroids
