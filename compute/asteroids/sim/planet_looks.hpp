// How the built-in planets are drawn: their surfaces, their shapes, and how they stand and spin.
#pragma once

#include <string_view>

#include "compute/asteroids/sim/draw_list.hpp"

namespace triptych::asteroids {

/// Gives the globe the look of the built-in planet of that name, as it stands at a Julian day.
void dress_as_planet(Globe& globe, std::string_view name, double julian_day);

/// Saturn in the frame of a shearing box that is so many metres from its centre.
std::optional<Globe> saturn_seen_from(double distance);

}  // namespace triptych::asteroids
