#include "compute/device/workload.hpp"

#include <algorithm>

namespace triptych {
namespace {

// Typical of desktop GPUs. Compiling is left out, so that the choice does not depend on what is cached.
constexpr double start_seconds = 0.3;
constexpr double launch_seconds = 5e-6;
constexpr double chained_instruction_seconds = 3e-9;
/// The fraction of the peak rate that kernels reach. The peak assumes no waiting for memory and no idle
/// lanes.
constexpr double efficiency = 0.3;
/// The fraction that slow doubles reach. It is higher, since all other work overlaps with them.
constexpr double slow_doubles_efficiency = 0.9;

}  // namespace

double Workload::gpu_seconds(const Speed& speed) const {
    double busy = operations / speed.floats / efficiency;
    if (!speed.has_slow_doubles()) {
        busy += doubles / speed.doubles / efficiency;
    } else if (needs_doubles()) {
        busy = std::max(busy, doubles / speed.doubles / slow_doubles_efficiency);
    } else {
        busy += doubles * floats_per_double / speed.floats / efficiency;
    }
    return start_seconds / std::max(steps, 1.0) + launches * launch_seconds +
           std::max(busy, chain * chained_instruction_seconds);
}

}  // namespace triptych
