#pragma once

#include "compute/device/device.hpp"

namespace triptych {

class KernelDevice;

/// What the driver reports, or else what an earlier timing found.
std::optional<Speed> known_speed(const DeviceInfo& device);

/// The same, or else it times the device now, for a fraction of a second, and caches the result.
Speed speed_of(KernelDevice& device);

}  // namespace triptych
