// Reads the lines of a catalogue whose fields are in fixed columns. Columns count from 1, and `last` is
// included.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

/// The trimmed bytes `first` .. `last` of a line.
std::string_view columns_of(std::string_view line, std::size_t first, std::size_t last);
/// Like `columns_of`, but it counts UTF-8 characters, since a name may hold some of several bytes.
std::string_view characters_of(std::string_view line, std::size_t first, std::size_t last);

/// Throws RowFault if the line ends before the column `last`.
void require_length(std::string_view line, std::size_t last);
/// Throws RowFault, which names `what`, unless the columns hold a number and follow a blank.
double number_in_columns(std::string_view line, std::string_view what, std::size_t first, std::size_t last);

/// Gives the builder a row for each line after the header that is neither blank nor a comment.
void read_lines(std::string_view text, std::size_t header_lines, CatalogBuilder& builder,
                const std::function<CatalogRow(std::string_view line)>& row_in);

}  // namespace triptych::asteroids
