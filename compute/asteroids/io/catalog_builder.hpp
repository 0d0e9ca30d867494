// Turns the rows of a catalogue of orbits into bodies at a common date. Each format's reader feeds it.
#pragma once

#include <limits>
#include <string_view>

#include "compute/asteroids/io/catalog.hpp"

namespace triptych::asteroids {

/// What a catalogue's row says, in any format. Angles are in degrees, and dates are Julian days.
struct CatalogRow {
    std::string name{};
    double eccentricity = 0, inclination = 0, node = 0, argument = 0;
    std::optional<double> axis{}, perihelion{}, mean_anomaly{}, epoch{}, perihelion_date{};
    std::optional<double> magnitude{}, diameter_in_km{}, albedo{}, gm_in_km3_s2{};
};

/// Why a row cannot be used.
struct RowFault {
    std::string cause;
};

class CatalogBuilder {
public:
    /// `request` must outlive the builder.
    CatalogBuilder(const SourceText& source, const CatalogRequest& request);

    /// Adds the row at `line`, or notes it as skipped. `read` returns a CatalogRow or throws a RowFault.
    template <typename Read>
    void take(u32 line, double fraction_done, Read read) {
        begin_row(line, fraction_done);
        try {
            add(read());
        } catch (RowFault& fault) {
            catalog_.skipped.push_back({line, std::move(fault.cause)});
        }
    }

    void warn(std::string_view text);
    /// Throws InputError if no row could be used.
    Catalog finish() &&;

private:
    void begin_row(u32 line, double fraction_done);
    void add(CatalogRow row);

    SourceLocation place_;
    const CatalogRequest& request_;
    std::optional<double> epoch_;
    Catalog catalog_;
    std::size_t rows_ = 0;
    std::size_t too_quick_ = 0;  // orbits whose perihelion needs a shorter dt
    double shortest_dt_ = std::numeric_limits<double>::max();
};

}  // namespace triptych::asteroids
