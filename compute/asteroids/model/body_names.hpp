// The names of a field's bodies, and the search for a body by name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

constexpr std::size_t max_planets = 31;

struct Planet {
    std::string name;
    std::optional<Triple> colour{};  ///< a planet that has one is drawn as a globe
};

/// What is known of a field's bodies besides their state. It stays the same throughout a run.
struct BodyNames {
    NameList names{};      ///< the names of the bodies before the planets, if any
    u32 first_planet = 0;  ///< the id of the first planet
    std::vector<Planet> planets{};
    std::optional<double> epoch{};  ///< the Julian day of step 0

    [[nodiscard]] bool has_names() const { return !names.empty() || !planets.empty(); }
    [[nodiscard]] std::string_view name_of(u32 id) const;
    /// Up to `most` of the field's `count` bodies: those with a whole word like `query` in any letter case,
    /// the one with that id, and then those whose name holds it anywhere.
    [[nodiscard]] std::vector<u32> search(std::string_view query, u32 count, std::size_t most) const;
};

}  // namespace triptych::asteroids
