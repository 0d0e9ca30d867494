// Reads the catalogues that come as JSON: the Minor Planet Center's lists of asteroids and comets, and the
// replies of JPL's SBDB, SBDB Query and Horizons APIs.
#pragma once

#include "compute/asteroids/io/catalog_builder.hpp"

namespace triptych::asteroids {

/// Throws InputError if the JSON is none of those, or is a reply that reports an error.
void read_json_catalog(const SourceText& source, CatalogBuilder& builder);

}  // namespace triptych::asteroids
