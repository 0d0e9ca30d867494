#include "compute/common/worker.hpp"

#include <utility>

namespace triptych {

Worker::Worker(std::function<void()> on_done)
    : on_done_(std::move(on_done)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Worker::start(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    job_ = std::move(job);
    changed_.notify_all();
}

bool Worker::is_done() const {
    const std::scoped_lock lock(mutex_);
    return !job_;
}

void Worker::collect() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !job_; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Worker::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return static_cast<bool>(job_); })) {
        lock.unlock();
        try {
            job_();
        } catch (...) {
            failure_ = std::current_exception();
        }
        lock.lock();
        job_ = nullptr;
        changed_.notify_all();
        if (on_done_) on_done_();
    }
}

}  // namespace triptych
