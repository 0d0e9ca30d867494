#include "compute/asteroids/io/calendar.hpp"

#include <algorithm>
#include <tuple>

#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {

std::optional<double> historical_day(double year, double month, double day) {
    if (year != floor(year) || month != floor(month) || fabs(year) > 9999 || fabs(month) > 12)
        return std::nullopt;
    const int whole_year = static_cast<int>(year);
    const int whole_month = static_cast<int>(month);
    if (std::tuple(whole_year, whole_month, day) >= std::tuple(1582, 10, 15.0))
        return julian_day(whole_year, whole_month, day);
    // The two calendars agree from 2000 to 2003 but for 13 days, and the Julian one repeats every four years.
    const int in_cycle = whole_year & 3;
    const std::optional<double> alike = julian_day(2000 + in_cycle, whole_month, day);
    if (!alike) return std::nullopt;
    return *alike + 13 + 365.25 * (whole_year - in_cycle - 2000);
}

std::optional<double> parse_historical_date(std::string_view text) {
    text = trim(text);
    const std::size_t digits = std::min(text.size(), text.find_first_of(".,"));
    const std::size_t dash = digits > 6 && text[digits - 3] == '-' && text[digits - 6] == '-' ? 1 : 0;
    // Without dashes, a short number that has no fraction is more likely a mistake than an ancient date.
    if (digits < (digits == text.size() ? 8 : 5) || text.find_first_not_of("-0123456789") < digits)
        return std::nullopt;
    const auto year = parse_real(text.substr(0, digits - 4 - 2 * dash));
    const auto month = parse_real(text.substr(digits - 4 - dash, 2));
    const auto day = parse_real(text.substr(digits - 2));
    return year && month && day ? historical_day(*year, *month, *day) : std::nullopt;
}

}  // namespace triptych::asteroids
