#include "app/session/interrupt.hpp"

#include <semaphore.h>

#include <atomic>
#include <ctime>

namespace triptych {
namespace {

/// SIGPIPE is ignored: what reads the program's messages often ends first, and must not cut the saving short.
constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
/// `timeout`, a closing terminal and systemd each send one request as two signals.
constexpr long repeat_milliseconds = 80;

// A handler can reach nothing but globals.
std::atomic<long> first_signal_at = 0;  // in milliseconds; 0 until one comes
std::atomic<bool> is_taking_signals = false;
std::atomic<bool> ignores_hangups = false;  // as under `nohup`
sem_t signal_posted;

void note_signal(int signal) {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long now = 1 + 1000 * time.tv_sec + time.tv_nsec / 1'000'000;
    if (long first = 0; first_signal_at.compare_exchange_strong(first, now)) {
        sem_post(&signal_posted);
    } else if (now - first > repeat_milliseconds) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

void take_signals() {
    for (const int signal : signals) {
        struct sigaction action{};
        action.sa_handler =
            signal == SIGPIPE || (signal == SIGHUP && ignores_hangups) ? SIG_IGN : note_signal;
        action.sa_flags = SA_RESTART;
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace

Interrupt::Interrupt(std::function<void()> on_signal) {
    first_signal_at = 0;
    sem_init(&signal_posted, 0, 0);
    for (std::size_t i = 0; i < signals.size(); ++i) {
        sigaction(signals[i], nullptr, &before_[i]);
        if (signals[i] == SIGHUP) ignores_hangups = before_[i].sa_handler == SIG_IGN;
    }
    is_taking_signals = true;
    take_signals();
    if (!on_signal) return;
    listener_ = std::thread([on_signal = std::move(on_signal)] {
        while (sem_wait(&signal_posted) != 0) {
        }
        if (first_signal_at != 0) on_signal();
    });
}

Interrupt::~Interrupt() {
    is_taking_signals = false;
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
    sem_post(&signal_posted);
    if (listener_.joinable()) listener_.join();
    first_signal_at = 0;
}

bool Interrupt::has_come() {
    if (is_taking_signals) take_signals();
    return first_signal_at != 0;
}

}  // namespace triptych
