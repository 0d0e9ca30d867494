// Reads a CSV export of JPL's Small-Body Database, by the names of its columns.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

/// Whether the fields `kind`, `prefix`, `spkid` or `pdes` show a comet. Any of them may be empty.
bool is_sbdb_comet(std::string_view kind, std::string_view prefix, std::string_view spkid,
                   std::string_view designation);

/// Throws InputError if the header lacks a column that the orbits need.
void read_sbdb(const SourceText& source, const CatalogRequest& request, CatalogBuilder& builder);

}  // namespace triptych::asteroids
