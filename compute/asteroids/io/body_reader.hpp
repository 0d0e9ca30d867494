// Reads bodies from a table of positions and velocities.
#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/common/file.hpp"
#include "compute/common/strictness.hpp"

namespace triptych::asteroids {

struct TableRequest {
    std::optional<Box> box{};  ///< Every body must fit in it, and start inside it if it has walls.
    bool is_solar = false;     ///< The scene is in au, days and solar masses.
    Strictness strictness = Strictness::strict;
};

struct BodyTable : Population {
    std::vector<Triple> spins{};  ///< empty if no body spins
};

/// Reads a table with the columns x y z vx vy vz, and optionally radius and mass (both 1 by default),
/// name and the spin wx wy wz. Units in the headings are converted to those of a solar scene, or else to x's
/// length and vx's time.
BodyTable read_bodies(const SourceText& source, const TableRequest& request);

/// Whether one of the first lines names the velocities, as no catalogue of orbits does.
bool has_velocity_columns(std::string_view text);

}  // namespace triptych::asteroids
