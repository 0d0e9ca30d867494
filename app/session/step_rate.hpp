// The steps per second that the status bar shows.
#pragma once

#include <cstdint>
#include <utility>

#include "compute/common/stopwatch.hpp"

namespace triptych {

/// Averages over half a second, but gives its first figure at once.
class StepRate {
public:
    void add(std::uint64_t steps) {
        steps_ += steps;
        const double seconds = watch_.seconds();
        if (seconds < 0.5 && per_second_ != 0) return;
        per_second_ = static_cast<double>(std::exchange(steps_, 0)) / seconds;
        watch_.restart();
    }

    [[nodiscard]] double per_second() const { return per_second_; }

private:
    Stopwatch watch_;
    std::uint64_t steps_ = 0;
    double per_second_ = 0;
};

}  // namespace triptych
