#include "compute/asteroids/io/catalog_builder.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <numbers>

#include "compute/asteroids/model/body.h"
#include "compute/asteroids/model/orbit.hpp"
#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"
#include "compute/io/csv.hpp"

namespace triptych::asteroids {
namespace {

constexpr double gm_of_sun_in_km3_s2 = 1.32712440041e11;
/// The mass of a ball 1 km across at 2 g/cm^3, in solar masses.
constexpr double mass_of_one_km = std::numbers::pi / 6 * 2e12 / 1.98841e30;
constexpr std::size_t rows_between_reports = 1 << 14;
/// The fraction of the time that goes into reading. The rest goes into placing the bodies.
constexpr double fraction_for_reading = 0.7;

/// Appends a row in the columns of a CSV export of the Small-Body Database. Starts the table if it is empty.
void append_row(std::string& table, const CatalogRow& row) {
    if (table.empty()) table = "full_name,e,i,om,w,a,q,ma,epoch,tp,H,diameter,albedo,GM,A2\n";
    table += fmt::format("{},{},{},{},{}", csv_field(row.name), row.eccentricity, row.inclination, row.node,
                         row.argument);
    for (const std::optional<double>& value :
         {row.axis, row.perihelion, row.mean_anomaly, row.epoch, row.perihelion_date, row.magnitude,
          row.diameter_in_km, row.albedo, row.gm_in_km3_s2, row.a2})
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

/// Whether the name starts like `67P`, `73P-B/` or `C/`. A comet's A2 follows another law than an asteroid's.
bool names_a_comet(std::string_view name) {
    const std::size_t type = name.find_first_not_of("0123456789");
    if (type == std::string_view::npos ||
        std::string_view("PCDXI").find(name[type]) == std::string_view::npos)
        return false;
    const std::string_view after = name.substr(type + 1, 1);
    return after == "/" || (type != 0 && (after.empty() || after == "-"));
}

/// A body with the row's radius and mass.
Body sized_body(const CatalogRow& row, double usual_albedo) {
    double diameter = row.diameter_in_km.value_or(0);
    if (diameter <= 0) {
        const double albedo = row.albedo.value_or(0) > 0 ? *row.albedo : usual_albedo;
        const bool has_magnitude = row.magnitude && *row.magnitude < 90;  // 99.99 stands for unknown
        diameter = has_magnitude ? 1329 * std::pow(10, -*row.magnitude / 5) / sqrt(albedo) : 1;
    }
    Body body{};
    body.radius = 0.5 * diameter * kilometre;
    body.mass = row.gm_in_km3_s2.value_or(0) > 0 ? *row.gm_in_km3_s2 / gm_of_sun_in_km3_s2
                                                 : mass_of_one_km * diameter * diameter * diameter;
    if (body.mass < min_magnitude || body.mass >= 1 || body.radius >= 1)
        throw RowFault{
            fmt::format("it would be {:.3g} km across, with {:.3g} solar masses", diameter, body.mass)};
    return body;
}

/// Keeps a body's orbit in its position and velocity until the common date is known, which takes no more
/// memory. `days` is the time from the perihelion to its epoch.
void store_orbit(Body& body, const Orbit& orbit, double days) {
    std::ranges::copy(Triple{orbit.pericentre, orbit.eccentricity, orbit.inclination}, body.position);
    std::ranges::copy(Triple{orbit.node, orbit.argument, days}, body.velocity);
}

void put_on_stored_orbit(Body& body, double days_after_epoch) {
    const Orbit orbit{body.position[0], body.position[1], body.position[2], body.velocity[0],
                      body.velocity[1]};
    put_on_orbit(body, orbit, gm_of_sun, body.velocity[2] + days_after_epoch);
}

double nearest_in_span(double date) {
    return std::clamp(date, span_of_planets[0], span_of_planets[1]);
}

/// Hands the whole pages of `bytes` back to the system. They read as zeros afterwards.
void release_pages(std::span<char> bytes) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    void* start = bytes.data();
    std::size_t size = bytes.size();
    if (std::align(page, page, start, size) != nullptr) madvise(start, size - size % page, MADV_DONTNEED);
}

}  // namespace

CatalogBuilder::CatalogBuilder(SourceText& source, const CatalogRequest& request)
    : source_(source), request_(request) {
    std::size_t lines = 0;
    for (std::string_view rest = source.text; !rest.empty(); take_line(rest)) ++lines;
    lines = std::min({lines, source.text.size() / 12, max_bodies});
    catalog_.population.bodies.reserve(lines + 16);  // planets may follow
    catalog_.epochs.reserve(lines);
}

void CatalogBuilder::require_room(std::size_t line) const {
    if (catalog_.population.bodies.size() == max_bodies)
        throw InputError(place().at(line), fmt::format("more bodies than the limit of {}", max_bodies));
}

void CatalogBuilder::note_progress(std::size_t unread) {
    if (++rows_ % rows_between_reports != 0) return;
    const std::size_t read = source_.text.size() - std::min(unread, source_.text.size());
    release_pages({source_.text.data(), read});
    if (request_.progress)
        request_.progress(fraction_for_reading * static_cast<double>(read) /
                          static_cast<double>(source_.text.size()));
}

void CatalogBuilder::warn(std::string_view text) {
    catalog_.population.warnings.push_back(fmt::format("{}: warning: {}", place().text(), text));
}

void CatalogBuilder::add(CatalogRow row) {
    if (names_a_total(row.name))
        throw RowFault{"by its name, " + quote(row.name) + ", it is a sum and no body"};
    const Orbit orbit = orbit_in(row);
    const double epoch = row.epoch.value_or(row.perihelion_date.value_or(0));
    const double days = days_since_perihelion(row, orbit, epoch);
    // Within these bounds the position is finite at any date.
    const bool is_bounded =
        orbit.pericentre > 1e-12 && std::max(orbit.pericentre, orbit.eccentricity) < 1e12 &&
        fabs(days) + fabs(epoch) < 1e15 && std::isfinite(orbit.inclination + orbit.node + orbit.argument);
    if (!is_bounded) throw RowFault{"its elements give no finite position"};
    Body body = sized_body(row, request_.albedo);
    store_orbit(body, orbit, days);
    if (names_a_comet(row.name)) row.a2.reset();
    if (fabs(row.a2.value_or(0)) > 1e-4)
        throw RowFault{fmt::format("its A2 of {} au/d^2 would rival the Sun's pull", *row.a2)};

    if (row.a2.value_or(0) != 0) {
        catalog_.yarkovsky.resize(catalog_.epochs.size());
        catalog_.yarkovsky.push_back(static_cast<float>(*row.a2));
    }
    if (request_.wants_used_rows) append_row(catalog_.used_rows, row);
    catalog_.epochs.push_back(epoch);
    catalog_.population.bodies.push_back(body);
    catalog_.population.names.push_back(row.name);
}

double CatalogBuilder::common_epoch() const {
    const std::vector<double>& epochs = catalog_.epochs;
    if (request_.epoch || !request_.takes_common_epoch) return request_.epoch.value_or(epochs[0]);
    std::vector<double> sorted = epochs;
    if (request_.keeps_epochs)
        std::erase_if(sorted, [](double date) { return date != nearest_in_span(date); });
    if (sorted.empty()) return nearest_in_span(epochs[0]);
    std::ranges::sort(sorted);
    std::size_t most = 0;
    for (auto run = sorted.begin(); run != sorted.end();) {
        const auto next = std::upper_bound(run, sorted.end(), *run);
        most = std::max(most, static_cast<std::size_t>(next - run));
        run = next;
    }
    return *std::ranges::find(epochs, most,
                              [&](double date) { return std::ranges::equal_range(sorted, date).size(); });
}

void CatalogBuilder::place_bodies() {
    std::vector<Body>& bodies = catalog_.population.bodies;
    for (std::size_t id = 0; id < bodies.size(); ++id) {
        const double own = catalog_.epochs[id];
        double date = catalog_.epoch;
        if (request_.keeps_epochs) {
            if (fabs(nearest_in_span(own) - own) <= fabs(date - own)) date = nearest_in_span(own);
            catalog_.rows_outside_span += date != own ? 1 : 0;
        }
        put_on_stored_orbit(bodies[id], date - own);
        catalog_.epochs[id] = date;
        if (request_.progress && id % rows_between_reports == 0)
            request_.progress(std::lerp(fraction_for_reading, 1,
                                        static_cast<double>(id) / static_cast<double>(bodies.size())));
    }
}

Catalog CatalogBuilder::finish() && {
    if (catalog_.population.bodies.empty()) {
        if (catalog_.skipped.empty()) throw InputError(place(), "the catalogue has a header but no bodies");
        const SkippedRow& first = catalog_.skipped[0];
        throw InputError(place().at(first.line),
                         "no row of the catalogue can be used; in this one, " + first.cause);
    }
    if (!catalog_.yarkovsky.empty()) catalog_.yarkovsky.resize(catalog_.epochs.size());
    catalog_.epoch = common_epoch();
    place_bodies();
    if (!request_.keeps_epochs) catalog_.epochs = std::vector<double>();
    if (catalog_.rows_outside_span != 0) {
        warn(fmt::format(
            "the planets are known from {} to {}, so {} of another epoch moved without their pull "
            "outside that span",
            date_text(span_of_planets[0]), date_text(span_of_planets[1]),
            counted(catalog_.rows_outside_span, "row")));
    }
    return std::move(catalog_);
}

}  // namespace triptych::asteroids
