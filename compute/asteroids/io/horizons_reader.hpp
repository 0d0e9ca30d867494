// Reads tables of elements or vectors from JPL's Horizons. Each table is one body, at its first row.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

bool is_horizons_reply(std::string_view text);
/// Throws InputError for a table that cannot be converted to the Sun's centre and the ecliptic. A text that
/// stands within JSON has a `json_line`, which messages name in place of its own.
void read_horizons(std::string_view text, CatalogBuilder& builder, std::optional<std::size_t> json_line = {});

}  // namespace triptych::asteroids
