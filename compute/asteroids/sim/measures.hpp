// Writes a scene's quantities with their units, for the panels and for captions.
#pragma once

#include <optional>
#include <string>

namespace triptych::asteroids {

/// A scene around the Sun has real units, and each quantity gets one that suits its size. The units of any
/// other scene are its author's own, so its numbers stay bare.
struct Measures {
    bool is_solar = false;
    std::optional<double> epoch{};  ///< the Julian day of step 0

    [[nodiscard]] std::string length(double value) const;
    [[nodiscard]] std::string speed(double value) const;
    [[nodiscard]] std::string duration(double value) const;
    [[nodiscard]] std::string mass(double value) const;
    [[nodiscard]] std::string energy(double value) const;
    /// The date of a time, or else the time itself. The date has the time of day if `resolution` is less than
    /// a day, and the seconds if it is less than a minute.
    [[nodiscard]] std::string moment(double time, double resolution) const;

    /// The factor from the scene's speeds to km/s, or else 1.
    [[nodiscard]] double speed_factor() const;
    /// The factor from the scene's energies to joules, or else 1.
    [[nodiscard]] double energy_factor() const;
    /// The unit after a blank, or nothing if the scene's units are unknown.
    [[nodiscard]] std::string suffix(std::string_view unit) const;
};

/// The Julian day of a text like `2029-04-13`, `2029-04-13 21:46`, `2029` or `2462240.4`.
std::optional<double> parse_moment(std::string_view text);

}  // namespace triptych::asteroids
