// Turns the signals that would end the program into a request to stop.
#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <thread>

namespace triptych {

/// While it lives, SIGINT, SIGTERM and SIGHUP only ask the program to stop, and a second one ends it at once.
/// Only one may live at a time.
class Interrupt {
public:
    /// `on_signal` is called on another thread, so that it can wake one that sleeps.
    explicit Interrupt(std::function<void()> on_signal = {});
    Interrupt(const Interrupt&) = delete;
    Interrupt& operator=(const Interrupt&) = delete;
    ~Interrupt();

    /// Whether a signal has asked the program to stop. It also installs the handlers again, since an OpenCL
    /// driver's compiler may have installed handlers of its own.
    [[nodiscard]] static bool has_come();

private:
    std::array<struct sigaction, 4> before_{};
    std::thread listener_;
};

}  // namespace triptych
