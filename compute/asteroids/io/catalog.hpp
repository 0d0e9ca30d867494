// Reads bodies from a catalogue of orbits, in whichever format it turns out to be.
#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/common/file.hpp"
#include "compute/common/strictness.hpp"

namespace triptych::asteroids {

struct CatalogRequest {
    std::optional<double> epoch{};    ///< the Julian day to carry all bodies to. Default: that of the first.
    bool takes_common_epoch = false;  ///< makes that default the date that most rows have
    /// Leaves each body at the epoch of its row. One from outside `span_of_planets` moves on its conic to the
    /// nearest date in it, or to the common date if that is nearer. The date that most rows have is then
    /// chosen within the span.
    bool keeps_epochs = false;
    double albedo = 0.14;  ///< for the size of a body that has a magnitude but no diameter or albedo
    ProgressReport progress{};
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
    u64 rows_outside_span = 0;   ///< how many bodies could not keep their epochs
    /// Each body's A2 in au/d^2, or 0 if its row has none. It is empty if no row has one.
    std::vector<float> yarkovsky;
    std::vector<SkippedRow> skipped;
    /// A catalogue that gives the same bodies and holds nothing else, if the request `wants_used_rows`.
    std::string used_rows;
};

/// Reads a file of the Minor Planet Center or of JPL, in the units of solar_system.hpp. Bodies move to the
/// common date on their conics. The text's memory is freed as the bodies take its place, so move a large one
/// in. Throws InputError if no row can be used.
Catalog read_catalog(SourceText source, const CatalogRequest& request);

/// Whether the text is certainly a catalogue, even if it names velocities as a table of bodies does.
bool is_surely_catalog(std::string_view text);

}  // namespace triptych::asteroids
