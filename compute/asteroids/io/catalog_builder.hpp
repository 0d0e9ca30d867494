// Turns the rows of a catalogue of orbits into bodies. Each format's reader feeds it.
#pragma once

#include <string_view>

#include "compute/asteroids/io/catalog.hpp"

namespace triptych::asteroids {

/// What a catalogue's row says, in any format. Angles are in degrees, and dates are Julian days.
struct CatalogRow {
    std::string name{};
    double eccentricity = 0, inclination = 0, node = 0, argument = 0;
    std::optional<double> axis{}, perihelion{}, mean_anomaly{}, epoch{}, perihelion_date{};
    std::optional<double> magnitude{}, diameter_in_km{}, albedo{}, gm_in_km3_s2{};
    std::optional<double> a2{};  ///< in au/d^2; it is dropped if the name is a comet's
};

/// Why a row cannot be used.
struct RowFault {
    std::string cause;
};

class CatalogBuilder {
public:
    /// Both must outlive the builder. It erases the text up to the last row that it has taken.
    CatalogBuilder(SourceText& source, const CatalogRequest& request);

    /// Adds the row at `line`, or notes it as skipped. `read` returns a CatalogRow or throws a RowFault.
    /// `unread` is at least the number of bytes after the row.
    template <typename Read>
    void take(std::size_t line, std::size_t unread, Read read) {
        require_room(line);
        try {
            add(read());
        } catch (RowFault& fault) {
            catalog_.skipped.push_back({static_cast<u32>(line), std::move(fault.cause)});
        }
        note_progress(unread);
    }

    [[nodiscard]] const SourceLocation& place() const { return source_.place; }
    void warn(std::string_view text);
    /// Throws InputError if no row could be used.
    Catalog finish() &&;

private:
    void require_room(std::size_t line) const;
    void add(CatalogRow row);
    void note_progress(std::size_t unread);
    [[nodiscard]] double common_epoch() const;
    void place_bodies();

    SourceText& source_;
    const CatalogRequest& request_;
    Catalog catalog_;
    std::size_t rows_ = 0;
};

}  // namespace triptych::asteroids
