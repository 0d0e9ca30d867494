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
/// The Julian days of the years 1800 and 2050, between which the planets' elements were fitted.
constexpr std::array<double, 2> span_of_planets{2'378'496.5, 2'470'172.5};

/// The names of the built-in planets, in lower case and from the Sun outwards.
std::span<const std::string_view> planet_names();
/// A planet at a date; `planet` is an index into `planet_names`. The Earth has the Moon's mass too.
Body planet_at(std::size_t planet, double julian_day);

/// The Julian day of a Gregorian date; `day` may have a fraction. Nothing if there is no such day.
std::optional<double> julian_day(int year, int month, double day);
/// The Julian day of a date like `2022-01-21`, `2022-01-21.5` or `20220121.5`.
std::optional<double> parse_date(std::string_view text);
/// Writes a Julian day like `2022-01-21`.
std::string date_text(double julian_day);

}  // namespace triptych::asteroids
