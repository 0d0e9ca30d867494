// What the inspector says about the selected body.
#include <fmt/format.h>

#include <algorithm>

#include "app/panels/asteroids/panels.hpp"
#include "compute/asteroids/model/body.h"
#include "compute/asteroids/model/solar_system.hpp"

namespace triptych::asteroids {
namespace {

std::string fate_of_selected(const Snapshot& snapshot) {
    const auto removal = std::ranges::find(snapshot.removals, snapshot.selected_id, &Encounter::body);
    if (removal == snapshot.removals.end())
        return snapshot.removed > snapshot.removals.size() ? "removed" : "merged into another body";
    return fmt::format("{}\n{}\nat {}", deed_of(*removal, snapshot),
                       snapshot.measures.moment(removal->time, 0.01),
                       snapshot.measures.speed(removal->speed));
}

/// The distance and the speed relative to the planet that the view moves with, or else to the nearest.
std::vector<Fact> facts_of_nearest_planet(const Body& body, const Snapshot& snapshot) {
    const auto distance_to = [&](u32 id) {
        return glm::distance(glm::make_vec3(body.position), glm::make_vec3(snapshot.planet(id).position));
    };
    std::optional<u32> nearest;
    for (u32 id = snapshot.body_names->first_planet; const Body& planet : snapshot.planets) {
        if (id != snapshot.selected_id && !is_gone(&planet) &&
            (!nearest || distance_to(id) < distance_to(*nearest)))
            nearest = id;
        ++id;
    }
    if (snapshot.view_frame.centre && snapshot.view_frame.centre != snapshot.selected_id)
        nearest = snapshot.view_frame.centre;
    if (!nearest) return {};
    const double speed =
        glm::distance(glm::make_vec3(body.velocity), glm::make_vec3(snapshot.planet(*nearest).velocity));
    return {{"From " + snapshot.title_of(*nearest),
             snapshot.measures.length(distance_to(*nearest)) + "\nat " + snapshot.measures.speed(speed)}};
}

std::vector<Fact> facts_of_orbit(const OsculatingOrbit& found, const Body& body, const Snapshot& snapshot) {
    const Measures& measures = snapshot.measures;
    const Orbit& orbit = found.orbit;
    const bool is_around_sun = measures.is_solar && found.primary == NOBODY;
    const auto angle = [](double radians) {
        return fmt::format("{:.3f}°", std::fmod(radians / degree + 720, 360));
    };
    std::vector<Fact> facts;
    if (found.primary != NOBODY) facts.push_back({"Orbit around", snapshot.title_of(found.primary)});
    facts.insert(facts.end(),
                 {{"Semi-major axis", measures.length(orbit.semi_major_axis())},
                  {"Eccentricity", fmt::format("{:.5f}", orbit.eccentricity)},
                  {"Inclination", angle(orbit.inclination)},
                  {"Ascending node", angle(orbit.node)},
                  {is_around_sun ? "Arg. of perihelion" : "Arg. of pericentre", angle(orbit.argument)},
                  {is_around_sun ? "Perihelion" : "Pericentre", measures.length(orbit.pericentre)}});
    if (orbit.eccentricity >= 1) return facts;
    const double e = orbit.eccentricity;
    const glm::dvec3 offset = glm::make_vec3(body.position) - glm::make_vec3(found.centre.position);
    const double x = glm::dot(offset, glm::make_vec3(orbit.in_space(1, 0).data()));
    const double y = glm::dot(offset, glm::make_vec3(orbit.in_space(0, 1).data()));
    const double eccentric_anomaly = std::atan2(y / sqrt(1 - e * e), x + e * orbit.semi_major_axis());
    facts.insert(facts.end(), {{is_around_sun ? "Aphelion" : "Apocentre",
                                measures.length(orbit.semi_major_axis() * (1 + e))},
                               {"Mean anomaly", angle(eccentric_anomaly - e * std::sin(eccentric_anomaly))},
                               {"Period", measures.duration(found.period())}});
    return facts;
}

}  // namespace

std::vector<Fact> facts_of_selected(const Reading& selected, const Snapshot& snapshot) {
    const Body& body = selected.body;
    const Measures& measures = snapshot.measures;
    std::vector<Fact> facts{{"Id", std::to_string(snapshot.selected_id)}};
    if (is_gone(&body)) return {facts[0], {"Fate", fate_of_selected(snapshot)}};
    const auto add = [&](const std::vector<Fact>& more) {
        facts.insert(facts.end(), more.begin(), more.end());
    };
    const auto lines = [&](const double* vector, double factor, int digits, std::string_view unit) {
        return fmt::format("{0:.{3}g}{4}\n{1:.{3}g}{4}\n{2:.{3}g}{4}", factor * vector[0], factor * vector[1],
                           factor * vector[2], digits, measures.suffix(unit));
    };
    add(facts_of_nearest_planet(body, snapshot));
    add({{"Speed", measures.speed(speed_of(&body))},
         measures.is_solar ? Fact{"Diameter", measures.length(2 * body.radius)}
                           : Fact{"Radius", measures.length(body.radius)},
         {"Mass", measures.mass(mass_of(body))}});
    const Rotor& rotor = selected.rotor;
    if (snapshot.has_spin) {
        const double spin = sqrt(dot_3(rotor.spin, rotor.spin));
        add({{"Spin", lines(rotor.spin, 1, 4, "rad/d")}});
        if (spin > 0) add({{"Spin period", measures.duration(360 * degree / spin)}});
    }
    if (snapshot.has_soft_contacts)
        add({{"Contact force",
              fmt::format("{:.4g}{}", rotor.load * mass_of(body), measures.suffix("Msun au/d²"))}});
    if (const auto orbit = osculating_orbit(snapshot.selected_id, body, snapshot))
        add(facts_of_orbit(*orbit, body, snapshot));
    add({{"Position", lines(body.position, 1, 9, "au")},
         {"Velocity", lines(body.velocity, measures.speed_factor(), 6, "km/s")}});
    if (!snapshot.draw_list.selected || !snapshot.draw_list.selected->is_cell_used) return facts;
    const GridCell cell = grid_cell_of(body, snapshot.grid);
    add({{"Collisions", std::to_string(selected.columns.mark.hits)},
         {"Grid position", fmt::format("{}", fmt::join(cell.position, ", "))},
         {"Hash index", std::to_string(cell.index)}});
    return facts;
}

}  // namespace triptych::asteroids
