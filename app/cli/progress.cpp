#include "app/cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace triptych {

Progress::Progress(std::string_view doing) : doing_(doing), is_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
    if (has_printed_ && is_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::report(double share) {
    const double seconds = watch_.seconds();
    if (seconds < next_report_ || share <= 0 || share >= 1) return;
    next_report_ = seconds + (is_terminal_ ? 0.5 : 15);
    has_printed_ = true;
    const auto left = static_cast<long>(std::min(seconds * (1 - share) / share, 1e12));
    // `fmt::print` would throw once the terminal is closed, and the run must still save.
    std::fputs(
        fmt::format("{}{}: {:.0f}%, {}:{:02}:{:02} left{}", is_terminal_ ? "\r" : "", doing_, 100 * share,
                    left / 3600, left / 60 % 60, left % 60, is_terminal_ ? "\033[K" : "\n")
            .c_str(),
        stderr);
}

}  // namespace triptych
