// Looks ahead for close approaches and impacts, in a copy of the bodies that could have one.
#pragma once

#include "compute/asteroids/sim/excerpt.hpp"
#include "compute/asteroids/sim/snapshot.hpp"

namespace triptych::asteroids {

struct ForecastRequest {
    std::optional<u32> planet{};  ///< the id of the planet to watch; nothing watches all
    double distance = 0.05;       ///< approaches count below this
    double span = 3652.5;         ///< how far to look, in the direction in which the run goes
    double seconds = 20;          ///< it ends early after this much computing

    bool operator==(const ForecastRequest&) const = default;
};

/// What a forecast has found so far. Ids and times are those of the run.
struct Forecast {
    std::vector<Encounter> encounters{};
    u64 first_step = 0;  ///< the run's step that it starts from
    double first_time = 0;
    double last_time = 0;
    std::size_t bodies = 0;  ///< how many it follows
    bool is_done = false;
};

/// The most bodies that a forecast follows. Of more that could come near, it takes the largest.
constexpr std::size_t most_forecast_bodies = 50'000;
/// A forecast ends once it has found this many encounters.
constexpr std::size_t most_forecast_encounters = 200;

/// Chooses the selected body, and those whose distances from the Sun overlap a watched planet's. A small
/// field is taken whole.
ExcerptOrders::Chooser forecast_chooser(const ForecastRequest& request, const Snapshot& snapshot);

/// Steps the excerpt on one thread of the cpu, and calls `report` whenever it has got further. A clone's
/// approaches are left out, and its impact is not. The bodies from `first_added` on are launches or clones.
void run_forecast(const Excerpt& excerpt, const ForecastRequest& request, u32 first_added,
                  const std::stop_token& stop, const std::function<void(const Forecast&)>& report);

}  // namespace triptych::asteroids
