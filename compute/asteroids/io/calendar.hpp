// The dates of catalogues, which are in the Julian calendar before 1582 October 15, and have a year 0.
#pragma once

#include <optional>
#include <string_view>

namespace triptych::asteroids {

/// The Julian day of a date; `day` may have a fraction. Nothing if there is no such day.
std::optional<double> historical_day(double year, double month, double day);
/// The Julian day of a date like `1986-02-08.6`, `19860208.6` or `-1460628.0`.
std::optional<double> parse_historical_date(std::string_view text);

}  // namespace triptych::asteroids
