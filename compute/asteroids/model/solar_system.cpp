#include "compute/asteroids/model/solar_system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "compute/asteroids/model/orbit.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

constexpr double julian_day_of_1970 = 2'440'587.5;

struct MeanElements {
    double sun_mass_ratio;  ///< the Sun's mass over its own
    double radius_in_km;
    /// The axis, the eccentricity, and in degrees the inclination and the longitudes of the planet, its
    /// perihelion and its node.
    std::array<double, 6> at_j2000, per_century;
};

constexpr std::array<std::string_view, 8> names_of_planets{"mercury", "venus",  "earth",  "mars",
                                                           "jupiter", "saturn", "uranus", "neptune"};

/// E. M. Standish's Keplerian elements for approximate positions, 1800 to 2050 (JPL).
constexpr std::array<MeanElements, 8> mean_elements{{
    {6'023'600,
     2440,
     {0.38709927, 0.20563593, 7.00497902, 252.25032350, 77.45779628, 48.33076593},
     {0.00000037, 0.00001906, -0.00594749, 149472.67411175, 0.16047689, -0.12534081}},
    {408'523.71,
     6052,
     {0.72333566, 0.00677672, 3.39467605, 181.97909950, 131.60246718, 76.67984255},
     {0.00000390, -0.00004107, -0.00078890, 58517.81538729, 0.00268329, -0.27769418}},
    {328'900.56,
     6371,
     {1.00000261, 0.01671123, -0.00001531, 100.46457166, 102.93768193, 0},
     {0.00000562, -0.00004392, -0.01294668, 35999.37244981, 0.32327364, 0}},
    {3'098'708,
     3390,
     {1.52371034, 0.09339410, 1.84969142, -4.55343205, -23.94362959, 49.55953891},
     {0.00001847, 0.00007882, -0.00813131, 19140.30268499, 0.44441088, -0.29257343}},
    {1047.3486,
     69'911,
     {5.20288700, 0.04838624, 1.30439695, 34.39644051, 14.72847983, 100.47390909},
     {-0.00011607, -0.00013253, -0.00183714, 3034.74612775, 0.21252668, 0.20469106}},
    {3497.898,
     58'232,
     {9.53667594, 0.05386179, 2.48599187, 49.95424423, 92.59887831, 113.66242448},
     {-0.00125060, -0.00050991, 0.00193609, 1222.49362201, -0.41897216, -0.28867794}},
    {22'902.98,
     25'362,
     {19.18916464, 0.04725744, 0.77263783, 313.23810451, 170.95427630, 74.01692503},
     {-0.00196176, -0.00004397, -0.00242939, 428.48202785, 0.40805281, 0.04240589}},
    {19'412.24,
     24'622,
     {30.06992276, 0.00859048, 1.77004347, -55.12002969, 44.96476227, 131.78422574},
     {0.00026291, 0.00005105, 0.00035372, 218.45945325, -0.32241464, -0.00508664}},
}};

}  // namespace

std::span<const std::string_view> planet_names() {
    return names_of_planets;
}

Body planet_at(std::size_t planet, double julian_day) {
    const MeanElements& mean = mean_elements.at(planet);
    std::array<double, 6> now{};
    for (std::size_t i = 0; i < now.size(); ++i)
        now[i] = mean.at_j2000[i] + mean.per_century[i] * (julian_day - 2'451'545) / 36'525;
    const Orbit orbit{now[0] * (1 - now[1]), now[1], now[2] * degree, now[5] * degree,
                      (now[4] - now[5]) * degree};
    Body body{{}, mean.radius_in_km * kilometre, {}, 1 / mean.sun_mass_ratio};
    const double gm = gm_of_sun * (1 + body.mass);
    put_on_orbit(body, orbit, gm, (now[3] - now[4]) * degree / orbit.mean_motion(gm));
    return body;
}

std::optional<double> julian_day(int year, int month, double day) {
    if (std::abs(year) > 9999 || month < 1 || month > 12 || day < 1 || day >= 32) return std::nullopt;
    const std::chrono::year_month_day date = std::chrono::year(year) / month / static_cast<int>(day);
    if (!date.ok()) return std::nullopt;
    return julian_day_of_1970 + static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
           (day - floor(day));
}

std::optional<double> parse_date(std::string_view text) {
    text = trim(text);
    const bool has_dashes = text.size() >= 10 && text[4] == '-' && text[7] == '-';
    if (!has_dashes && std::min(text.size(), text.find('.')) != 8) return std::nullopt;
    const auto year = parse_integer(text.substr(0, 4));
    const auto month = parse_integer(text.substr(has_dashes ? 5 : 4, 2));
    const auto day = parse_real(text.substr(has_dashes ? 8 : 6));
    if (!year || !month || !day) return std::nullopt;
    return julian_day(static_cast<int>(*year), static_cast<int>(*month), *day);
}

std::string date_text(double julian_day) {
    const double days = floor(julian_day - julian_day_of_1970);
    if (!(fabs(days) < 1e7)) return fmt::format("JD {:.0f}", julian_day);  // beyond the years of the calendar
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(static_cast<int>(days)))};
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

}  // namespace triptych::asteroids
