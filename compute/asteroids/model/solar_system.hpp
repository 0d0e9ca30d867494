// The Sun, the built-in planets, and dates. Units are au, days and solar masses, around the Sun, in the
// ecliptic of J2000.
#pragma once

#include <span>
#include <string_view>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

constexpr double gm_of_sun = 0.01720209895 * 0.01720209895;
constexpr double kilometre = 1 / 149'597'870.7;
constexpr double radius_of_sun = 695'700 * kilometre;
constexpr double degree = 3.141592653589793 / 180;
/// The angle between the ICRF's equator and the ecliptic of J2000.
constexpr double obliquity = 84'381.448 / 3600 * degree;
constexpr double speed_of_light = 299'792.458 * 86'400 * kilometre;
/// The Julian days, in 1900 and 2200, between which the planets' states are tabulated.
constexpr std::array<double, 2> span_of_planets{2'415'020.5, 2'524'595.5};

/// The built-in planets are those from the Sun outwards, with the Moon after the Earth.
constexpr std::size_t built_in_planets = 9, index_of_earth = 2, index_of_moon = 3;

/// Their names, in lower case.
std::span<const std::string_view> planet_names();
/// Their states at a date, from the nearest of JPL's that are tabulated. From Mars outwards a planet has the
/// mass of its moons too.
std::array<Body, built_in_planets> planets_at(double julian_day);
/// One body with the mass, the centre of mass and the momentum of both, and the Earth's radius.
Body earth_with_moon(const std::array<Body, built_in_planets>& planets);
Oblateness shape_of_planet(std::size_t index);
Oblateness shape_of_sun();

/// The Julian day of a Gregorian date; `day` may have a fraction. Nothing if there is no such day.
std::optional<double> julian_day(int year, int month, double day);
/// The Julian day of a date like `2022-01-21`, `2022-01-21.5` or `20220121.5`.
std::optional<double> parse_date(std::string_view text);
/// Writes a Julian day like `2022-01-21`.
std::string date_text(double julian_day);

}  // namespace triptych::asteroids
