#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "compute/fractal/engine/minibrot.hpp"

namespace triptych::fractal {

/// `find_minibrot` on a thread of its own. Destroying it cancels the search.
class MinibrotSearch {
public:
    explicit MinibrotSearch(Location around) {
        constexpr u64 max_period = 100'000'000;
        std::packaged_task task([this, around = std::move(around)](const std::stop_token& stop) {
            return find_minibrot(around, max_period, [&](double share) {
                share_ = share;
                return !stop.stop_requested();
            });
        });
        result_ = task.get_future();
        thread_ = std::jthread(std::move(task));
    }

    [[nodiscard]] double share_done() const { return share_; }
    [[nodiscard]] bool is_done() const {
        return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    /// Once.
    std::optional<Minibrot> take() { return result_.get(); }

private:
    std::atomic<double> share_ = 0;
    std::future<std::optional<Minibrot>> result_;
    std::jthread thread_;
};

}  // namespace triptych::fractal
