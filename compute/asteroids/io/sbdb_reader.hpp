// Reads a CSV export of JPL's Small-Body Database, by the names of its columns.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

/// Throws InputError if the header lacks a column that the orbits need.
void read_sbdb(const SourceText& source, const CatalogRequest& request, CatalogBuilder& builder);

}  // namespace triptych::asteroids
