#include "app/cli/terminal_context.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "app/session/console.hpp"

namespace triptych {

TerminalContext::TerminalContext() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void TerminalContext::progress(std::string_view stage, double fraction) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = stages_.try_emplace(std::string(stage));
    Stage& timed = entry->second;
    // A stage may come again, as the reference orbit does for the frames of a film.
    if (is_new || fraction < timed.last_fraction) timed = {.first_fraction = fraction};
    timed.last_fraction = fraction;
    const double seconds = timed.watch.seconds();
    if (seconds < timed.next_report || fraction <= timed.first_fraction || fraction >= 1) return;
    timed.next_report = seconds + (is_terminal_ ? 0.5 : 15);
    shows_progress_ = is_terminal_;
    const auto left =
        static_cast<long>(std::min(seconds * (1 - fraction) / (fraction - timed.first_fraction), 1e12));
    const std::string line = fmt::format("{}: {:.0f}%, {}:{:02}:{:02} left", stage, 100 * fraction,
                                         left / 3600, left / 60 % 60, left % 60);
    std::fputs((is_terminal_ ? "\r" + line + "\033[K" : line + "\n").c_str(), stderr);
}

void TerminalContext::clear_progress() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(shows_progress_, false)) std::fputs("\r\033[K", stderr);
}

void TerminalContext::warn(const std::string& message) {
    clear_progress();
    print_on_stderr(message);
}

void TerminalContext::expect_unsaved_work() {
    if (interrupt_) return;
    interrupt_.emplace();
    watchdog_.emplace([this] { rescue_(); });
}

void TerminalContext::set_rescue(const std::function<void()>& rescue) {
    watch_.reset();  // waits for a rescue that is under way, which then ends the process
    rescue_ = rescue;
    if (rescue_ && watchdog_) watch_.emplace(*watchdog_);
}

}  // namespace triptych
