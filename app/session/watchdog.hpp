// Ends the program when work that cannot be interrupted outlasts a request to stop.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "app/session/interrupt.hpp"

namespace triptych {

/// Neither a running kernel nor a driver's compiler can be stopped from the host. So if watched work goes on
/// for two seconds after the program was asked to stop, this saves what it is told to, and ends the process
/// without running any destructor.
class Watchdog {
public:
    /// `give_up` and `must_stop` are called on the watchdog's own thread. `give_up` runs beside the watched
    /// work, which cannot return meanwhile. If it throws, that is reported and the exit status is 1, and else
    /// 0.
    explicit Watchdog(std::function<void()> give_up, std::function<bool()> must_stop = Interrupt::has_come);

    /// The work is watched while this lives.
    class Watch {
    public:
        explicit Watch(Watchdog& watchdog) : watchdog_(watchdog) { watchdog_.set_watching(true); }
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;
        ~Watch() { watchdog_.set_watching(false); }

    private:
        Watchdog& watchdog_;
    };

private:
    void set_watching(bool is_watching);
    void serve(const std::stop_token& stop);

    std::function<void()> give_up_;
    std::function<bool()> must_stop_;
    std::mutex mutex_;
    bool is_watching_ = false;
    std::jthread thread_;  // last, so that it is joined first
};

}  // namespace triptych
