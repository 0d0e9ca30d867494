#include "app/session/interrupt.hpp"

#include <atomic>

namespace triptych {
namespace {

constexpr std::array signals{SIGINT, SIGTERM};

/// A handler can reach nothing but a global.
std::atomic<bool> is_interrupted = false;

void take_signal(int signal, struct sigaction* before) {
    struct sigaction action{};
    action.sa_handler = [](int) { is_interrupted = true; };
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, before);
}

}  // namespace

Interrupt::Interrupt() {
    is_interrupted = false;
    for (std::size_t i = 0; i < signals.size(); ++i) take_signal(signals[i], &before_[i]);
}

Interrupt::~Interrupt() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
}

bool Interrupt::has_come() {
    for (const int signal : signals) take_signal(signal, nullptr);
    return is_interrupted;
}

}  // namespace triptych
