#include "compute/asteroids/io/horizons_reader.hpp"

#include <fmt/core.h>

#include "compute/asteroids/io/horizons_table.hpp"
#include "compute/asteroids/model/orbit.hpp"
#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

constexpr double seconds_in_day = 86'400;
constexpr std::string_view wanted_centre = "the Sun's centre, 500@10";

/// The size of a table's units in au and days.
struct HorizonsUnits {
    double length = 1;
    double time = 1;
};

HorizonsUnits units_of(const HorizonsTable& table) {
    const std::string_view units = table.setting("Output units");
    if (units.starts_with("AU-D")) return {};
    if (units.starts_with("KM-D")) return {kilometre, 1};
    if (units.starts_with("KM-S")) return {kilometre, 1 / seconds_in_day};
    table.refuse_setting("Output units", "AU-D, KM-D or KM-S");
}

/// Older tables name the frame and the plane on two lines.
bool is_equatorial(const HorizonsTable& table) {
    constexpr std::string_view wanted = "the ecliptic of J2000, or the ICRF's equator";
    const std::string_view frame = table.setting("Reference frame");
    if (frame.starts_with("Ecliptic of J2000")) return false;
    if (!frame.starts_with("ICRF")) table.refuse_setting("Reference frame", wanted);
    const std::string_view plane = table.setting("Coordinate syst");
    if (plane.starts_with("Ecliptic and Mean Equinox of Reference")) return false;
    if (plane.empty() ? frame == "ICRF" : plane.starts_with("Earth Mean Equator and Equinox of Reference"))
        return true;
    table.refuse_setting("Coordinate systm", wanted);
}

/// The first row's date in TDB. TT differs from that by less than 2 ms.
double date_of(const HorizonsTable& table) {
    const std::string& scale = table.time_scale();
    const bool is_dynamical = scale == "JDTDB" || scale == "JDCT" || scale == "JDTT";
    if (!is_dynamical && (scale != "JDUT" || !table.has("delta-T")))
        throw InputError(
            table.place_of_row(),
            fmt::format("the times are in {}, which cannot be converted; ask Horizons for TDB, or "
                        "for delta-T too",
                        quote(scale.substr(2))));
    const double date = table.value(scale) + (is_dynamical ? 0 : table.value("delta-T") / seconds_in_day);
    if (date > 1e6 && date < 1e7) return date;
    throw InputError(table.place_of_row(), fmt::format("the date {} is too far from today", date));
}

/// The GM for which the elements were found, in au and days.
double keplerian_gm(const HorizonsTable& table) {
    const std::string_view label = table.setting("System GM").empty() ? "Keplerian GM" : "System GM";
    const std::string text = lower_case(table.setting(label));
    const double gm = parse_real(text.substr(0, text.find(' '))).value_or(0);
    const double km3 = kilometre * kilometre * kilometre;
    if (gm > 0 && text.ends_with("au^3/d^2")) return gm;
    if (gm > 0 && text.ends_with("km^3/d^2")) return gm * km3;
    if (gm > 0 && text.ends_with("km^3/s^2")) return gm * km3 * seconds_in_day * seconds_in_day;
    table.refuse_setting(label, "vectors");
}

/// The first row's position and velocity in au and days, in the table's own frame.
Body state_in(const HorizonsTable& table) {
    const HorizonsUnits units = units_of(table);
    Body body{};
    if (!table.has("EC")) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::string name(1, "XYZ"[axis]);
            body.position[axis] = table.value(name) * units.length;
            body.velocity[axis] = table.value("V" + name) * units.length / units.time;
        }
        return body;
    }
    const Orbit orbit{table.value("QR") * units.length, table.value("EC"), table.value("IN") * degree,
                      table.value("OM") * degree, table.value("W") * degree};
    // The true anomaly serves every conic, and is the same whichever way the time of perihelion is given.
    const double cosine = std::cos(table.value("TA") * degree);
    const double sine = std::sin(table.value("TA") * degree);
    const double parameter = orbit.pericentre * (1 + orbit.eccentricity);
    const double distance = parameter / (1 + orbit.eccentricity * cosine);
    if (orbit.eccentricity < 0 || orbit.pericentre <= 0 || distance <= 0)
        throw InputError(table.place_of_row(), "EC, QR and TA give no point on an orbit");
    const double speed = sqrt(keplerian_gm(table) / parameter);
    std::ranges::copy(orbit.in_space(distance * cosine, distance * sine), body.position);
    std::ranges::copy(orbit.in_space(-speed * sine, speed * (orbit.eccentricity + cosine)), body.velocity);
    return body;
}

void turn_to_ecliptic(double* vector) {
    const double y = vector[1];
    vector[1] = std::cos(obliquity) * y + std::sin(obliquity) * vector[2];
    vector[2] = std::cos(obliquity) * vector[2] - std::sin(obliquity) * y;
}

/// The number at the end of a name like `Earth (399)`.
std::optional<i64> naif_id_in(std::string_view name) {
    if (!name.ends_with(')')) return std::nullopt;
    name.remove_suffix(1);
    return parse_integer(name.substr(name.rfind('(') + 1));
}

/// The state around the Sun of the centre with that id, if the built-in planets give it. The centres of the
/// giant planets are not among them, since their moons move them by metres a second.
std::optional<Body> centre_at(i64 id, double date) {
    const std::array<Body, built_in_planets> planets = planets_at(date);
    switch (id) {
        case 1:
        case 199: return planets[0];
        case 2:
        case 299: return planets[1];
        case 3: return earth_with_moon(planets);
        case 399: return planets[index_of_earth];
        case 301: return planets[index_of_moon];
        case 499: return planets[4];
        default: break;
    }
    if (id >= 4 && id <= 8) return planets.at(static_cast<std::size_t>(id));
    if (id != 0) return std::nullopt;
    Body barycentre{{}, 0, {}, 1};
    for (const Body& planet : planets) barycentre.mass += planet.mass;
    for (const Body& planet : planets) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            barycentre.position[axis] += planet.mass / barycentre.mass * planet.position[axis];
            barycentre.velocity[axis] += planet.mass / barycentre.mass * planet.velocity[axis];
        }
    }
    return barycentre;
}

/// Moves a state from the table's centre to the Sun's.
void move_to_sun(Body& body, const HorizonsTable& table, double date, CatalogBuilder& builder) {
    const std::string_view site = table.setting("Center-site name");
    if (!site.empty() && site != "BODY CENTER" && site != "GEOCENTRIC")
        table.refuse_setting("Center-site name", wanted_centre);
    const std::string_view name = table.setting("Center body name");
    const std::optional<i64> id = naif_id_in(name);
    if (id == 10) return;
    const bool is_in_span = date >= span_of_planets[0] && date <= span_of_planets[1];
    const std::optional<Body> centre = id && is_in_span ? centre_at(*id, date) : std::nullopt;
    if (!centre) {
        table.refuse_setting("Center body name",
                             fmt::format("{}{}", wanted_centre,
                                         is_in_span ? "" : ", since the planets are not known at that date"));
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        body.position[axis] += centre->position[axis];
        body.velocity[axis] += centre->velocity[axis];
    }
    builder.warn(
        fmt::format("the table's centre, {}, was placed by the built-in planets; for all of JPL's digits, "
                    "ask Horizons for {}",
                    quote(name), wanted_centre));
}

/// A table that is copied from the web page may have no-break spaces.
std::string with_plain_blanks(std::string_view text) {
    constexpr std::string_view no_break = "\u00A0";
    std::string plain;
    for (std::size_t at = text.find(no_break); at != std::string_view::npos; at = text.find(no_break)) {
        plain.append(text.substr(0, at)).push_back(' ');
        text.remove_prefix(at + no_break.size());
    }
    return plain.append(text);
}

CatalogRow horizons_row(const HorizonsTable& table, CatalogBuilder& builder) {
    const std::string_view type = table.setting("Output type");
    if (table.time_scale().empty())
        throw InputError(
            table.place_of_row(),
            "this table has no header for elements or vectors; ask Horizons for one of those, since "
            "an observer table gives no orbit");
    if (!type.empty() && !type.starts_with("GEOMETRIC"))
        table.refuse_setting("Output type", "geometric states");
    const std::string_view name = table.setting("Target body name");
    if (name == "Sun (10)") table.refuse_setting("Target body name", "a body that orbits the Sun");

    const double date = date_of(table);
    Body body = state_in(table);
    if (is_equatorial(table)) {
        turn_to_ecliptic(body.position);
        turn_to_ecliptic(body.velocity);
    }
    move_to_sun(body, table, date, builder);

    Attractor sun{};
    sun.gm = gm_of_sun;
    const std::optional<Orbit> orbit = orbit_of(body, sun);
    if (!orbit) throw RowFault{"its position and velocity give no orbit around the Sun"};
    CatalogRow row{std::string(name), orbit->eccentricity, orbit->inclination / degree, orbit->node / degree,
                   orbit->argument / degree};
    row.perihelion = orbit->pericentre;
    row.epoch = date;
    // A mean anomaly keeps more digits than a Julian day.
    const double days = time_since_pericentre(body, sun, *orbit);
    if (orbit->eccentricity != 1) {
        row.mean_anomaly = days * orbit->mean_motion(gm_of_sun) / degree;
    } else {
        row.perihelion_date = date - days;
    }
    for (const std::string_view section : {"Asteroid physical", "Comet physical"}) {
        if (const auto radius = table.parameter(section, "RAD"); radius > 0) row.diameter_in_km = 2 * *radius;
        if (const auto gm = table.parameter(section, "GM"); gm > 0) row.gm_in_km3_s2 = gm;
    }
    row.magnitude = table.parameter("Asteroid physical", "H");
    if (const auto albedo = table.parameter("Asteroid physical", "ALBEDO"); albedo > 0) row.albedo = albedo;
    row.a2 = table.parameter("Asteroid non-gravitational", "A2");
    return row;
}

}  // namespace

bool is_horizons_reply(std::string_view text) {
    text = trim(text.substr(0, 1 << 16));
    return text.find("$$SOE") != std::string_view::npos || text.starts_with("API VERSION") ||
           (text.starts_with("*****") && trim(line_of(text, 2)).starts_with("JPL/HORIZONS"));
}

void read_horizons(std::string_view text, CatalogBuilder& builder, std::optional<std::size_t> json_line) {
    const std::string plain = with_plain_blanks(text);
    text = plain;
    std::size_t line = json_line.value_or(1);
    const std::size_t size = text.size();
    for (std::size_t start = text.find("$$SOE"); start != std::string_view::npos;
         start = text.find("$$SOE")) {
        const std::size_t end = std::min(text.find("$$EOE", start), text.size());
        std::string_view rows = text.substr(start, end - start);
        take_line(rows);
        const HorizonsTable table(text.substr(0, start), rows, builder.place().at(line),
                                  json_line.has_value());
        if (end == text.size())
            throw InputError(table.place_of_row(),
                             "the table has no $$EOE, so it is cut off; download it again");
        if (!json_line) line += static_cast<std::size_t>(std::ranges::count(text.substr(0, end), '\n'));
        text.remove_prefix(end);
        builder.take(table.place_of_row().line, SIZE_MAX, [&] { return horizons_row(table, builder); });
    }
    if (text.size() == size)
        throw InputError(builder.place().at(line),
                         "this reply of Horizons has no table between $$SOE and $$EOE; its text may say why");
}

}  // namespace triptych::asteroids
