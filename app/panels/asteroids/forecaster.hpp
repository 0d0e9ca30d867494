// Runs a forecast of close approaches beside the player, without making the frame wait.
#pragma once

#include <thread>

#include "app/session/player.hpp"
#include "compute/asteroids/sim/forecast.hpp"

namespace triptych::asteroids {

/// One forecast from the player's next frame on. Destroying it cancels the work.
class Forecaster {
public:
    Forecaster(Player& player, const ForecastRequest& request);

    /// Call once a frame. Throws what the forecast threw, once, and is then done.
    void update();
    [[nodiscard]] const ForecastRequest& request() const { return request_; }
    /// What had been found at the last `update`.
    [[nodiscard]] const Forecast& forecast() const { return shown_; }

private:
    ForecastRequest request_;
    u32 first_added_;
    std::future<Excerpt> excerpt_;
    Forecast shown_;
    std::mutex mutex_;  // guards the next two
    Forecast newest_;
    std::exception_ptr failure_;
    std::jthread thread_;  // last, so that it is joined first
};

}  // namespace triptych::asteroids
