// Runs jobs on a background thread.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace triptych {

/// A thread that does one job at a time for another thread.
class Worker {
public:
    /// `on_done` is called on the worker's thread after each job.
    explicit Worker(std::function<void()> on_done);

    /// Starts a job. The previous one must have been collected.
    void start(std::function<void()> job);
    [[nodiscard]] bool is_done() const;
    /// Waits for the job, and throws what it threw.
    void collect();

private:
    void serve(const std::stop_token& stop);

    std::function<void()> on_done_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::function<void()> job_;  // empty when there is nothing to do
    std::exception_ptr failure_;
    std::jthread thread_;  // last, so that it is joined first
};

}  // namespace triptych
