#include "app/panels/asteroids/forecaster.hpp"

#include "render/asteroids/view.hpp"

namespace triptych::asteroids {

Forecaster::Forecaster(Player& player, const ForecastRequest& request)
    : request_(request), first_added_(snapshot_of(player.draw_context({})).draw_list.first_added) {
    const Snapshot& snapshot = snapshot_of(player.draw_context({}));
    excerpt_ = snapshot.excerpt_orders->place(forecast_chooser(request, snapshot));
    player.repaint();
}

void Forecaster::update() {
    const std::scoped_lock lock(mutex_);
    if (excerpt_.valid() && excerpt_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        thread_ = std::jthread([this, excerpt = std::move(excerpt_)](const std::stop_token& stop) mutable {
            try {
                run_forecast(excerpt.get(), request_, first_added_, stop, [&](const Forecast& forecast) {
                    const std::scoped_lock reporting(mutex_);
                    newest_ = forecast;
                });
            } catch (...) {
                const std::scoped_lock failing(mutex_);
                failure_ = std::current_exception();
                newest_.is_done = true;
            }
        });
    }
    shown_ = newest_;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace triptych::asteroids
