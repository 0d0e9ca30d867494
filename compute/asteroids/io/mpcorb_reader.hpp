// Reads the Minor Planet Center's MPCORB format, whose fields are in fixed columns.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

/// How many lines come before the rows, or nothing if the text is not in the MPCORB format.
std::optional<u32> mpcorb_header_lines(std::string_view text);

/// The column of a word in the first line that is a packed date from 1900 to 2099; 0 if there is none. It
/// gives away an MPCORB file whose columns have moved.
std::size_t column_of_packed_date(std::string_view text);

void read_mpcorb(std::string_view text, u32 header_lines, CatalogBuilder& builder);

}  // namespace triptych::asteroids
