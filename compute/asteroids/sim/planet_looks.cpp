#include "compute/asteroids/sim/planet_looks.hpp"

#include <algorithm>

#include "compute/asteroids/model/solar_system.hpp"

namespace triptych::asteroids {
namespace {

/// A planet's north pole and prime meridian at J2000, in the IAU's convention and without the periodic terms.
/// Angles are in degrees.
struct Posture {
    std::string_view name;
    Surface surface;
    double right_ascension, declination;
    double meridian, degrees_a_day;
    double flattening;
};

constexpr std::array<Posture, 9> postures{{
    {"Mercury", Surface::mercury, 281.01, 61.41, 329.60, 6.1385108, 0},
    {"Venus", Surface::venus, 272.76, 67.16, 160.20, -1.4813688, 0},
    {"Earth", Surface::earth, 0, 90, 190.147, 360.9856235, 0.0034},
    {"Moon", Surface::moon, 269.99, 66.54, 38.32, 13.17635815, 0},
    {"Mars", Surface::mars, 317.68, 52.89, 176.63, 350.89198226, 0.0059},
    {"Jupiter", Surface::jupiter, 268.06, 64.50, 284.95, 870.536, 0.0649},
    {"Saturn", Surface::saturn, 40.59, 83.54, 38.90, 810.7939024, 0.098},
    {"Uranus", Surface::uranus, 257.31, -15.18, 203.81, -501.1600928, 0.0229},
    {"Neptune", Surface::neptune, 299.36, 43.46, 249.98, 541.1397757, 0.0171},
}};

/// The direction in the ecliptic of J2000 that has these equatorial coordinates.
glm::dvec3 direction_in_sky(double right_ascension, double declination) {
    constexpr double obliquity = 23.43929 * degree;
    const double level = std::cos(declination * degree);
    const double y = level * std::sin(right_ascension * degree);
    const double z = std::sin(declination * degree);
    return {level * std::cos(right_ascension * degree), y * std::cos(obliquity) + z * std::sin(obliquity),
            z * std::cos(obliquity) - y * std::sin(obliquity)};
}

}  // namespace

void dress_as_planet(Globe& globe, std::string_view name, double julian_day) {
    const auto* const posture = std::ranges::find(postures, name, &Posture::name);
    if (posture == postures.end()) return;
    const glm::dvec3 node = direction_in_sky(posture->right_ascension + 90, 0);
    const double spin = (posture->meridian + posture->degrees_a_day * (julian_day - 2'451'545)) * degree;
    globe.surface = posture->surface;
    globe.flattening = posture->flattening;
    globe.pole = direction_in_sky(posture->right_ascension, posture->declination);
    globe.meridian = std::cos(spin) * node + std::sin(spin) * glm::cross(globe.pole, node);
}

std::optional<Globe> saturn_seen_from(double distance) {
    constexpr double radius = 60'268e3;
    if (distance < 1.05 * radius) return std::nullopt;
    return Globe{.position = {-distance, 0, 0},
                 .radius = radius,
                 .surface = Surface::saturn,
                 .flattening = std::ranges::find(postures, Surface::saturn, &Posture::surface)->flattening};
}

}  // namespace triptych::asteroids
