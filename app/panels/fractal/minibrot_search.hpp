// Searches for a minibrot without making the window wait.
#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "compute/fractal/engine/minibrot.hpp"

namespace triptych::fractal {

/// A search such as `find_minibrot`, on a thread of its own. Destroying it cancels the search.
class MinibrotSearch {
public:
    explicit MinibrotSearch(std::function<std::optional<Minibrot>(const ProgressCallback&)> search) {
        std::packaged_task task([this, search = std::move(search)](const std::stop_token& stop) {
            return search([&](double fraction) {
                progress_ = fraction;
                return !stop.stop_requested();
            });
        });
        result_ = task.get_future();
        thread_ = std::jthread(std::move(task));
    }

    [[nodiscard]] double progress() const { return progress_; }
    [[nodiscard]] bool is_done() const {
        return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    /// Waits for the result. Call it only once.
    std::optional<Minibrot> take() { return result_.get(); }

private:
    std::atomic<double> progress_ = 0;
    std::future<std::optional<Minibrot>> result_;
    std::jthread thread_;
};

}  // namespace triptych::fractal
