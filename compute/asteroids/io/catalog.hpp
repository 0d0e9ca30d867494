// Reads bodies from a catalogue of orbits, in whichever format it turns out to be.
#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/common/file.hpp"
#include "compute/common/strictness.hpp"

namespace triptych::asteroids {

struct CatalogRequest {
    std::optional<double> epoch{};    ///< the Julian day to carry all bodies to. Default: that of the first.
    bool takes_common_epoch = false;  ///< makes that default the date that most rows have
    /// Leaves each body at the epoch of its row, or at the nearest date in `span_of_planets`.
    bool keeps_epochs = false;
    double albedo = 0.14;  ///< for the size of a body that has a magnitude but no diameter or albedo
    ProgressReport progress{};
    double dt = 0;  ///< warns of orbits whose perihelion is too quick for steps of this many days
    bool wants_used_rows = false;
    Strictness strictness = Strictness::strict;
};

struct SkippedRow {
    u32 line = 0;
    std::string cause;
};

struct Catalog {
    Population population;
    double epoch = 0;
    std::vector<double> epochs;  ///< the date of each body's state, if the request `keeps_epochs`
    /// Each body's A2 in au/d^2, or 0 if its row has none. It is empty if no row has one.
    std::vector<float> yarkovsky;
    std::vector<SkippedRow> skipped;
    /// A catalogue that gives the same bodies and holds nothing else, if the request `wants_used_rows`.
    std::string used_rows;
};

/// Reads the Minor Planet Center's MPCORB format, or a CSV export of JPL's Small-Body Database, in the units
/// of solar_system.hpp. Bodies move to the common date on their conics. Throws InputError if no row can be
/// used.
Catalog read_catalog(const SourceText& source, const CatalogRequest& request);

}  // namespace triptych::asteroids
