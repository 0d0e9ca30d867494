// Reads JPL's tables ELEMENTS.COMET, ELEMENTS.NUMBR and ELEMENTS.UNNUM. A row of dashes under the header
// gives the columns.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

/// The number of the line of dashes, or 0 if the text is no such table.
std::size_t jpl_elements_header_lines(std::string_view text);
/// Throws InputError if the header lacks a column that the orbits need.
void read_jpl_elements(std::string_view text, std::size_t header_lines, CatalogBuilder& builder);

}  // namespace triptych::asteroids
