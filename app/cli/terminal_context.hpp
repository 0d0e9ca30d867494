// The command line's side of a long call: progress and warnings go to stderr, and signals ask it to stop.
#pragma once

#include <map>
#include <optional>

#include "app/session/watchdog.hpp"
#include "compute/common/run_context.hpp"
#include "compute/common/stopwatch.hpp"

namespace triptych {

/// Until the call expects unsaved work, a signal ends the process at once. Progress may come from any thread,
/// and a short stage prints none.
class TerminalContext final : public RunContext {
public:
    TerminalContext();
    TerminalContext(const TerminalContext&) = delete;
    TerminalContext& operator=(const TerminalContext&) = delete;
    ~TerminalContext() override { clear_progress(); }

    bool stop_requested() override { return Interrupt::has_come(); }
    void progress(std::string_view stage, double fraction) override;
    void warn(const std::string& message) override;
    void expect_unsaved_work() override;
    void set_rescue(const std::function<void()>& rescue) override;

    /// Erases the line of progress on a terminal, before something else is printed.
    void clear_progress();

private:
    /// A stage is timed from its first report.
    struct Stage {
        double first_fraction = 0;
        double last_fraction = 0;
        Stopwatch watch{};
        double next_report = 2;  ///< on that watch
    };

    std::mutex mutex_;
    std::map<std::string, Stage> stages_;
    bool is_terminal_;
    bool shows_progress_ = false;

    std::optional<Interrupt> interrupt_;
    std::function<void()> rescue_;
    std::optional<Watchdog> watchdog_;
    std::optional<Watchdog::Watch> watch_;
};

}  // namespace triptych
