#include "compute/asteroids/io/catalog_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "compute/asteroids/model/body.h"
#include "compute/asteroids/model/orbit.hpp"
#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/text.hpp"
#include "compute/io/csv.hpp"

namespace triptych::asteroids {
namespace {

constexpr double gm_of_sun_in_km3_s2 = 1.32712440041e11;
/// The mass of a ball 1 km across at 2 g/cm^3, in solar masses.
constexpr double mass_of_one_km = std::numbers::pi / 6 * 2e12 / 1.98841e30;
constexpr std::size_t rows_between_reports = 1 << 14;

/// Appends a row in the columns of a CSV export of the Small-Body Database. Starts the table if it is empty.
void append_row(std::string& table, const CatalogRow& row) {
    if (table.empty()) table = "full_name,e,i,om,w,a,q,ma,epoch,tp,H,diameter,albedo,GM\n";
    table += fmt::format("{},{},{},{},{}", csv_field(row.name), row.eccentricity, row.inclination, row.node,
                         row.argument);
    for (const std::optional<double>& value :
         {row.axis, row.perihelion, row.mean_anomaly, row.epoch, row.perihelion_date, row.magnitude,
          row.diameter_in_km, row.albedo, row.gm_in_km3_s2})
        table += value ? fmt::format(",{}", *value) : ",";
    table += '\n';
}

Orbit orbit_in(const CatalogRow& row) {
    const double e = row.eccentricity;
    if (e < 0) throw RowFault{fmt::format("the eccentricity is {}, below 0", e)};
    // Near e = 1, a rounded eccentricity spoils the perihelion that follows from the axis.
    const bool takes_axis = row.axis && (!row.perihelion || (e < 0.98 && row.mean_anomaly));
    if (!takes_axis && !row.perihelion)
        throw RowFault{"it has neither a semi-major axis nor a perihelion distance"};
    const double q = takes_axis ? *row.axis * (1 - e) : *row.perihelion;
    if (!(q > 0))
        throw RowFault{fmt::format("with the eccentricity {}, its perihelion would be at {} au", e, q)};
    return {q, e, row.inclination * degree, row.node * degree, row.argument * degree};
}

double days_since_perihelion(const CatalogRow& row, const Orbit& orbit, double date) {
    const bool has_anomaly = row.mean_anomaly && row.epoch && orbit.eccentricity != 1;
    if (has_anomaly && (orbit.eccentricity < 0.98 || !row.perihelion_date))
        return *row.mean_anomaly * degree / orbit.mean_motion(gm_of_sun) + (date - *row.epoch);
    if (row.perihelion_date) return date - *row.perihelion_date;
    throw RowFault{"it has neither a mean anomaly with its epoch nor a time of perihelion"};
}

}  // namespace

CatalogBuilder::CatalogBuilder(const SourceText& source, const CatalogRequest& request)
    : place_(source.place), request_(request), epoch_(request.epoch) {
    const auto lines =
        std::min<std::size_t>({static_cast<std::size_t>(std::ranges::count(source.text, '\n')) + 1,
                               source.text.size() / 12, max_bodies});
    catalog_.population.bodies.reserve(lines + 16);  // planets may follow
    catalog_.population.names.reserve(lines + 16);
}

void CatalogBuilder::begin_row(u32 line, double fraction_done) {
    if (request_.progress && rows_++ % rows_between_reports == 0) request_.progress(fraction_done);
    if (catalog_.population.bodies.size() == max_bodies)
        throw InputError(place_.at(line), fmt::format("more bodies than the limit of {}", max_bodies));
}

void CatalogBuilder::warn(std::string_view text) {
    catalog_.population.warnings.push_back(fmt::format("{}: warning: {}", place_.text(), text));
}

Catalog CatalogBuilder::finish() && {
    if (catalog_.population.bodies.empty()) {
        if (catalog_.skipped.empty()) throw InputError(place_, "the catalogue has a header but no bodies");
        const SkippedRow& first = catalog_.skipped[0];
        throw InputError(place_.at(first.line),
                         "no row of the catalogue can be used; in this one, " + first.cause);
    }
    if (too_quick_ != 0) {
        warn(
            fmt::format("steps of {} days are too long for {} close to the Sun, which will stray there; "
                        "a dt of {:.2g} follows all",
                        request_.dt, counted(too_quick_, "orbit"), shortest_dt_));
    }
    catalog_.epoch = *epoch_;
    return std::move(catalog_);
}

void CatalogBuilder::add(CatalogRow row) {
    if (names_a_total(row.name))
        throw RowFault{"by its name, " + quote(row.name) + ", it is a sum and no body"};
    const Orbit orbit = orbit_in(row);
    const double date = epoch_.value_or(row.epoch.value_or(row.perihelion_date.value_or(0)));
    Body body{};
    put_on_orbit(body, orbit, gm_of_sun, days_since_perihelion(row, orbit, date));

    double diameter = row.diameter_in_km.value_or(0);
    if (diameter <= 0) {
        const double albedo = row.albedo.value_or(0) > 0 ? *row.albedo : request_.albedo;
        const bool has_magnitude = row.magnitude && *row.magnitude < 90;  // 99.99 stands for unknown
        diameter = has_magnitude ? 1329 * std::pow(10, -*row.magnitude / 5) / sqrt(albedo) : 1;
    }
    body.radius = 0.5 * diameter * kilometre;
    body.mass = row.gm_in_km3_s2.value_or(0) > 0 ? *row.gm_in_km3_s2 / gm_of_sun_in_km3_s2
                                                 : mass_of_one_km * diameter * diameter * diameter;
    if (body.mass < min_magnitude || body.mass >= 1 || body.radius >= 1)
        throw RowFault{
            fmt::format("it would be {:.3g} km across, with {:.3g} solar masses", diameter, body.mass)};
    if (!(dot_3(body.position, body.position) + dot_3(body.velocity, body.velocity) < max_magnitude))
        throw RowFault{"its elements give no finite position at that date"};
    // Near the perihelion a step should take a body less than a fifth of its distance.
    const double longest_dt =
        0.2 * orbit.pericentre * sqrt(orbit.pericentre / (gm_of_sun * (1 + orbit.eccentricity)));
    too_quick_ += static_cast<std::size_t>(request_.dt > longest_dt);
    shortest_dt_ = std::min(shortest_dt_, longest_dt);
    epoch_ = date;
    if (request_.wants_used_rows) append_row(catalog_.used_rows, row);
    catalog_.population.bodies.push_back(body);
    catalog_.population.names.push_back(std::move(row.name));
}

}  // namespace triptych::asteroids
