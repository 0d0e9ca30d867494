#include "compute/asteroids/sim/forecast.hpp"

#include <algorithm>

#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/settings.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/device/catalog.hpp"

namespace triptych::asteroids {
namespace {

constexpr u32 bodies_of_small_field = 2000;
constexpr double days_of_forecast_step = 20;
/// The fraction by which the planets may change an orbit's least and greatest distance during a forecast.
constexpr double drift_of_orbits = 0.05;

/// The least and the greatest distance from the centre on a body's orbit.
std::array<double, 2> radial_range(const Body& body, const Attractor& centre) {
    const std::optional<Orbit> orbit = orbit_of(body, centre);
    if (!orbit) return {0, HUGE_VAL};
    return {orbit->pericentre,
            orbit->eccentricity < 1 ? orbit->semi_major_axis() * (1 + orbit->eccentricity) : HUGE_VAL};
}

}  // namespace

ExcerptOrders::Chooser forecast_chooser(const ForecastRequest& request, const Snapshot& snapshot) {
    const Attractor centre = snapshot.centre.value_or(Attractor{});
    std::vector<std::array<double, 2>> zones;
    for (u32 id = snapshot.body_names->first_planet; const Body& planet : snapshot.planets) {
        const auto [least, greatest] = radial_range(planet, centre);
        if (request.planet.value_or(id) == id)
            zones.push_back({least * (1 - drift_of_orbits) - request.distance,
                             greatest * (1 + drift_of_orbits) + request.distance});
        ++id;
    }
    return [centre, zones, selected = snapshot.selected ? snapshot.selected_id : NOBODY](Engine& engine) {
        std::vector<std::pair<double, u32>>
            found;  // with the negative radius, so that the largest sort first
        engine.for_each([&](u32 id, const Reading& reading) {
            if (is_gone(&reading.body)) return;
            const std::array<double, 2> range = radial_range(reading.body, centre);
            const auto overlaps = [&](const auto& zone) {
                return range[0] <= zone[1] && range[1] >= zone[0];
            };
            if (id == selected || engine.count() <= bodies_of_small_field ||
                std::ranges::any_of(zones, overlaps))
                found.emplace_back(id == selected ? -HUGE_VAL : -reading.body.radius, id);
        });
        if (found.size() > most_forecast_bodies) {
            std::ranges::nth_element(found, found.begin() + most_forecast_bodies);
            found.resize(most_forecast_bodies);
        }
        std::vector<u32> ids;
        ids.reserve(found.size());
        for (const auto& entry : found) ids.push_back(entry.second);
        return ids;
    };
}

void run_forecast(const Excerpt& excerpt, const ForecastRequest& request, u32 first_added,
                  const std::stop_token& stop, const std::function<void(const Forecast&)>& report) {
    const Scene& scene = excerpt.scene();
    const auto steps = static_cast<u64>(std::max(1.0, ceil(request.span / days_of_forecast_step)));
    const double dt = std::copysign(request.span / static_cast<double>(steps), scene.real("dt"));
    const auto collisions = collisions_of(scene);
    const bool passes_through = collisions == Collisions::off || collisions == Collisions::detect;
    const std::shared_ptr<Device> cpu = open_device("cpu", {1});
    // Bodies that the run's contacts hold apart would here pass through each other, and be flung out.
    double softening = scene.real("gravity.softening");
    if (scene.flag("gravity.mutual") && !passes_through && bodies_meet(scene)) {
        std::vector<double> radii;
        for (const Reading& reading : excerpt.readings()) radii.push_back(reading.body.radius);
        const auto median = radii.begin() + static_cast<std::ptrdiff_t>((radii.size() - 1) / 2);
        std::ranges::nth_element(radii, median);
        softening = std::max(softening, *median);
    }
    Stepper stepper =
        excerpt.start(*cpu,
                      std::to_array<Edit>({{"dt", yaml::number(dt)},
                                           {"integrator.method", yaml::scalar("auto")},
                                           {"precision", nullptr},
                                           {"gravity.softening", yaml::number(softening)},
                                           {"collisions", yaml::scalar(passes_through ? "off" : "planets")},
                                           {"approaches", yaml::number(request.distance)}}),
                      stop);
    Forecast forecast{{}, excerpt.step(), excerpt.time(), excerpt.time(), excerpt.ids().size()};
    const Stopwatch watch;
    for (u64 step = 1; !forecast.is_done && !stop.stop_requested(); ++step) {
        stepper.advance(1);
        for (Encounter encounter : stepper.take_encounters()) {
            const bool is_point = excerpt.readings()[encounter.body].body.radius == 0;
            encounter.body = excerpt.ids()[encounter.body];
            if (encounter.planet != NOBODY) encounter.planet = excerpt.ids()[encounter.planet];
            encounter.time += excerpt.time();
            encounter.step = excerpt.step();
            if (request.planet && encounter.planet != *request.planet) continue;
            if (encounter.kind == Encounter::Kind::approach && is_point && encounter.body >= first_added)
                continue;
            // An impact is also logged as an approach, which it replaces.
            const auto is_same_event = [&](const Encounter& other) {
                return other.body == encounter.body && other.planet == encounter.planet &&
                       other.time == encounter.time;
            };
            const auto same = std::ranges::find_if(forecast.encounters, is_same_event);
            if (same != forecast.encounters.end()) {
                if (encounter.kind == Encounter::Kind::impact) *same = encounter;
            } else if (forecast.encounters.size() < most_forecast_encounters) {
                forecast.encounters.push_back(encounter);
            }
        }
        const bool is_full = forecast.encounters.size() == most_forecast_encounters;
        forecast.last_time =
            is_full ? forecast.encounters.back().time : excerpt.time() + stepper.state().time();
        forecast.is_done = step == steps || is_full || watch.seconds() > request.seconds;
        report(forecast);
    }
}

}  // namespace triptych::asteroids
