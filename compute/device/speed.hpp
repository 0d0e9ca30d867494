// Measures a device's arithmetic throughput, and caches it.
#pragma once

#include "compute/device/device.hpp"

namespace triptych {

class KernelDevice;

/// The speed that the driver reports, or else the one that an earlier timing found.
std::optional<Speed> known_speed(const DeviceInfo& device);

/// The device's speed. If that is not known, this times the device for a fraction of a second, and caches the
/// result.
Speed speed_of(KernelDevice& device);

}  // namespace triptych
