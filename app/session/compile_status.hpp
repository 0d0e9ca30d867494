// Carries the news of a long kernel compile from a worker to the window.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "compute/common/stopwatch.hpp"

namespace triptych {

/// The long compile that is under way, if any. Any thread may use it.
class CompileStatus {
public:
    /// Takes a sentence when a compile begins, and an empty one when it ends.
    void report(const std::string& sentence) {
        const std::scoped_lock lock(mutex_);
        sentence_ = sentence;
        watch_.restart();
    }

    /// The sentence about the running compile, with the seconds so far.
    [[nodiscard]] std::optional<std::string> text() const {
        const std::scoped_lock lock(mutex_);
        if (sentence_.empty()) return std::nullopt;
        return sentence_ + " (" + std::to_string(static_cast<int>(watch_.seconds())) + " s).";
    }

private:
    mutable std::mutex mutex_;
    std::string sentence_;
    Stopwatch watch_;
};

}  // namespace triptych
