#include "compute/asteroids/sim/measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

constexpr double seconds_of_day = 86'400;
constexpr double kilograms_of_sun = 1.98841e30;

/// A whole number with commas between its thousands.
std::string with_thousands(double value) {
    std::string text = fmt::format("{:.0f}", fabs(value));
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
    return value < 0 ? "-" + text : text;
}

std::string in_unit(double value, std::string_view unit) {
    const bool is_long = fabs(value) >= 1000 && fabs(value) < 1e9;
    return fmt::format("{} {}", is_long ? with_thousands(value) : fmt::format("{:.4g}", value), unit);
}

/// The fraction of a day in a text like `21:46` or `21:46:30`.
std::optional<double> parse_time_of_day(std::string_view text) {
    double seconds = 0;
    for (const double unit : {3600, 60, 1}) {
        const std::size_t end = std::min(text.find(':'), text.size());
        const std::optional<double> count = parse_real(text.substr(0, end));
        if (!count || *count < 0 || *count >= (unit == 3600 ? 24 : 60)) return std::nullopt;
        seconds += unit * *count;
        if (end == text.size()) return seconds / seconds_of_day;
        text.remove_prefix(end + 1);
    }
    return std::nullopt;
}

}  // namespace

std::string Measures::length(double value) const {
    if (!is_solar) return fmt::format("{:.6g}", value);
    if (!(fabs(value) < 0.01)) return fmt::format("{:.5g} au", value);
    const double kilometres = value / kilometre;
    return fabs(kilometres) < 1 ? in_unit(1000 * kilometres, "m") : in_unit(kilometres, "km");
}

std::string Measures::speed(double value) const {
    return is_solar ? in_unit(value * speed_factor(), "km/s") : fmt::format("{:.5g}", value);
}

std::string Measures::duration(double value) const {
    if (!is_solar) return fmt::format("{:.6g}", value);
    const double days = fabs(value);
    if (days >= 2 * 365.25) return in_unit(value / 365.25, "years");
    if (days >= 1 || days == 0) return in_unit(value, days == 1 ? "day" : "days");
    if (days >= 1 / 24.0) return in_unit(24 * value, "h");
    return days >= 1 / 1440.0 ? in_unit(1440 * value, "min") : in_unit(seconds_of_day * value, "s");
}

std::string Measures::mass(double value) const {
    if (!is_solar) return fmt::format("{:.5g}", value);
    return value >= 0.01 ? in_unit(value, "solar masses") : in_unit(value * kilograms_of_sun, "kg");
}

std::string Measures::energy(double value) const {
    return fmt::format("{:.7g}{}", value * energy_factor(), suffix("J"));
}

std::string Measures::moment(double time, double resolution) const {
    if (!epoch) return duration(time);
    const double step = fabs(resolution) < 1 / 1440.0 ? 1 : 60;
    // A Julian day begins at noon.
    const double seconds = step * std::round((*epoch + time - 0.5) * seconds_of_day / step);
    const double day = floor(seconds / seconds_of_day);
    std::string text = date_text(day + 1);
    if (text.starts_with("JD")) return "Year " + with_thousands(floor(2000 + (day - 2'451'544) / 365.2425));
    if (fabs(resolution) >= 1) return text;
    const auto second = static_cast<int>(seconds - day * seconds_of_day);
    text += fmt::format(" {:02}:{:02}", second / 3600, second / 60 % 60);
    return step == 1 ? text + fmt::format(":{:02}", second % 60) : text;
}

double Measures::speed_factor() const {
    return is_solar ? 1 / (kilometre * seconds_of_day) : 1;
}

double Measures::energy_factor() const {
    return is_solar ? kilograms_of_sun * 1e6 * speed_factor() * speed_factor() : 1;
}

std::string Measures::suffix(std::string_view unit) const {
    return is_solar ? " " + std::string(unit) : "";
}

std::optional<double> parse_moment(std::string_view text) {
    text = trim(text);
    if (const auto year = parse_integer(text); year && text.size() <= 4)
        return julian_day(static_cast<int>(*year), 1, 1);
    if (const auto day = parse_real(text); day && *day > 1e6 && *day < 1e7) return day;
    const std::size_t gap = text.find_first_of(" Tt");
    const std::optional<double> day = parse_date(text.substr(0, gap));
    if (!day || gap == std::string_view::npos) return day;
    const std::optional<double> fraction = parse_time_of_day(trim(text.substr(gap + 1)));
    return fraction ? std::optional(*day + *fraction) : std::nullopt;
}

}  // namespace triptych::asteroids
