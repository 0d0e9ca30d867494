#include "app/session/transport.hpp"

#include <algorithm>
#include <utility>

namespace triptych {

void Transport::enter(State state) {
    state_ = state;
    goal_.reset();
}

void Transport::go_to(std::uint64_t step) {
    target_ = step;
    enter(State::paused);
}

void Transport::play_until(std::any goal) {
    target_ = step_;
    enter(State::playing_to_goal);
    goal_ = std::make_shared<const std::any>(std::move(goal));
}

void Transport::pause(bool is_batch_running) {
    if (has_failed()) return;
    is_batch_running ? enter(State::pausing) : go_to(step_);
}

void Transport::retry() {
    if (has_failed()) enter(State::paused);
}

void Transport::resume(const Intent& intent) {
    go_to(intent.target);
    if (intent.is_playing) play();
}

void Transport::extend_target(std::uint64_t steps) {
    if (is_playing() && target_ == step_) target_ += steps;
}

void Transport::limit_to(std::int64_t last_step) {
    if (static_cast<std::int64_t>(target_) <= last_step || target_ <= step_) return;
    go_to(std::max(step_, static_cast<std::uint64_t>(std::max<std::int64_t>(last_step, 0))));
}

void Transport::arrive(std::uint64_t step, const Goal& met_goal) {
    step_ = step;
    if (has_open_target()) target_ = step;
    if (state_ == State::pausing || (goal_ && met_goal == goal_)) enter(State::paused);
}

Transport::Intent Transport::fail(std::uint64_t step) {
    const Intent intent{has_open_target() ? step : target_, is_playing()};
    step_ = target_ = step;
    enter(State::failed);
    return intent;
}

}  // namespace triptych
