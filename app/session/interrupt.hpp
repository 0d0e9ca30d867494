#pragma once

#include <array>
#include <csignal>

namespace triptych {

/// While it lives, SIGINT and SIGTERM only ask the program to stop.
class Interrupt {
public:
    Interrupt();
    Interrupt(const Interrupt&) = delete;
    Interrupt& operator=(const Interrupt&) = delete;
    ~Interrupt();

    /// Also takes the signals back, since an OpenCL driver's compiler may have installed handlers of its own.
    [[nodiscard]] static bool has_come();

private:
    std::array<struct sigaction, 2> before_{};
};

}  // namespace triptych
