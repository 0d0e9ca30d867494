#include "app/session/watchdog.hpp"

#include <cstdio>
#include <cstdlib>

#include "compute/common/stopwatch.hpp"

namespace triptych {
namespace {

constexpr double grace_seconds = 2;
constexpr std::chrono::milliseconds poll_interval{100};

}  // namespace

Watchdog::Watchdog(std::function<void()> give_up, std::function<bool()> must_stop)
    : give_up_(std::move(give_up)),
      must_stop_(std::move(must_stop)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Watchdog::set_watching(bool is_watching) {
    const std::scoped_lock lock(mutex_);
    is_watching_ = is_watching;
}

void Watchdog::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::condition_variable_any sleeper;
    for (Stopwatch overdue; !is_watching_ || overdue.seconds() < grace_seconds;) {
        if (sleeper.wait_for(lock, stop, poll_interval, [&] { return stop.stop_requested(); })) return;
        if (!is_watching_ || !must_stop_()) overdue.restart();
    }
    try {
        give_up_();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "triptych: %s\n", error.what());
        std::_Exit(1);
    }
    std::_Exit(0);
}

}  // namespace triptych
