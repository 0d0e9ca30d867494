#include "compute/device/workload.hpp"

#include <algorithm>

namespace triptych {
namespace {

// Typical of desktop GPUs. Compiling is left out, so that the choice does not depend on what is cached.
constexpr double start_seconds = 0.3;
constexpr double launch_seconds = 5e-6;
constexpr double chained_instruction_seconds = 3e-9;
/// Of the peak rate, which assumes no waiting for memory and no idle lanes.
constexpr double reached_share = 0.3;
/// Slow doubles leave time for all else.
constexpr double reached_share_of_slow_doubles = 0.9;

}  // namespace

double Workload::gpu_seconds(const Speed& speed) const {
    double busy = operations / speed.floats / reached_share;
    if (!speed.has_slow_doubles()) {
        busy += doubles / speed.doubles / reached_share;
    } else if (needs_doubles()) {
        busy = std::max(busy, doubles / speed.doubles / reached_share_of_slow_doubles);
    } else {
        busy += doubles * floats_per_double / speed.floats / reached_share;
    }
    return start_seconds / std::max(steps, 1.0) + launches * launch_seconds +
           std::max(busy, chain * chained_instruction_seconds);
}

}  // namespace triptych
