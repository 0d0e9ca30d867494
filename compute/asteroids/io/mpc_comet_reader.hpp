// Reads the Minor Planet Center's format for comets, as in CometEls.txt.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

/// Whether one of the first lines has the format's columns.
bool has_mpc_comets(std::string_view text);
void read_mpc_comets(std::string_view text, CatalogBuilder& builder);

}  // namespace triptych::asteroids
