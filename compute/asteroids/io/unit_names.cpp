#include "compute/asteroids/io/unit_names.hpp"

#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

std::optional<double> look_up(std::string_view unit,
                              std::initializer_list<std::pair<std::string_view, double>> sizes) {
    for (const auto& [name, size] : sizes) {
        if (is_same_word(name, trim(unit))) return size;
    }
    return std::nullopt;
}

std::optional<double> seconds_in(std::string_view unit) {
    constexpr double day = 86'400;
    return look_up(unit, {{"s", 1},
                          {"sec", 1},
                          {"min", 60},
                          {"h", 3600},
                          {"hr", 3600},
                          {"d", day},
                          {"day", day},
                          {"yr", 365.25 * day},
                          {"year", 365.25 * day}});
}

}  // namespace

std::optional<double> metres_in(std::string_view unit) {
    if (unit == "mm") return 1e-3;  // in other letter cases it may be a megametre
    return look_up(
        unit, {{"cm", 0.01}, {"m", 1}, {"km", 1000}, {"au", 149'597'870'700}, {"pc", 3.085677581491367e16}});
}

std::optional<double> solar_masses_in(std::string_view unit) {
    constexpr double kilogram = 1 / 1.98841e30;
    return look_up(unit, {{"g", kilogram / 1000},
                          {"kg", kilogram},
                          {"msun", 1},
                          {"m_sun", 1},
                          {"solar", 1},
                          {"solar masses", 1},
                          {"solMass", 1}});
}

std::optional<double> degrees_in(std::string_view unit) {
    return look_up(
        unit,
        {{"deg", 1}, {"degree", 1}, {"degrees", 1}, {"°", 1}, {"rad", 1 / degree}, {"radians", 1 / degree}});
}

std::optional<SpeedUnit> speed_unit(std::string_view unit) {
    std::size_t mark = unit.find('/');
    if (mark == std::string_view::npos && unit.ends_with("-1")) {
        unit.remove_suffix(unit.ends_with("^-1") ? 3 : 2);
        mark = unit.find_first_of(" .*");
    }
    if (mark == std::string_view::npos) return std::nullopt;
    const auto metres = metres_in(trim(unit.substr(0, mark)));
    const auto seconds = seconds_in(unit.substr(mark + 1));
    return metres && seconds ? std::optional(SpeedUnit{*metres, *seconds}) : std::nullopt;
}

}  // namespace triptych::asteroids
