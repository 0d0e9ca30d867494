// The units that a table's headings may name. Each function gives nothing for a name that it does not know.
#pragma once

#include <optional>
#include <string_view>

namespace triptych::asteroids {

std::optional<double> metres_in(std::string_view unit);
std::optional<double> solar_masses_in(std::string_view unit);
std::optional<double> degrees_in(std::string_view unit);

struct SpeedUnit {
    double metres = 1;
    double seconds = 1;
};

/// Reads a unit of speed like `km/s`, `km s-1` or `km s^-1`.
std::optional<SpeedUnit> speed_unit(std::string_view unit);

}  // namespace triptych::asteroids
