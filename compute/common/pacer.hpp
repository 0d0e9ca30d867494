// Splits long work into slices of a steady duration.
#pragma once

#include <algorithm>
#include <cstdint>

namespace triptych {

/// Sizes slices of work so that each takes about `target` seconds, whatever the device and the scene.
class Pacer {
public:
    constexpr Pacer(double target_seconds, std::uint64_t first_size, std::uint64_t max_size)
        : target_(target_seconds), size_(first_size), max_(max_size) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Adapts the size to the last slice's time. Growth is limited, because work that was cheap so far may
    /// stop being so.
    void record(std::uint64_t done, double seconds) {
        const double fitting = static_cast<double>(done) * target_ / std::max(seconds, 1e-9);
        const double limit = static_cast<double>(std::max(size_, 4 * done));
        size_ = std::clamp(static_cast<std::uint64_t>(std::min(fitting, limit)), std::uint64_t{1}, max_);
    }

private:
    double target_;
    std::uint64_t size_;
    std::uint64_t max_;
};

}  // namespace triptych
