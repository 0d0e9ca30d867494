// The `cuda` devices.
#pragma once

#include "compute/device/catalog.hpp"

namespace triptych {

/// Lists NVIDIA's GPUs. If there is none, the only row says why.
std::vector<DeviceInfo> list_cuda_devices(const DeviceOptions& options);
std::shared_ptr<Device> open_cuda_device(std::size_t index, const DeviceOptions& options);

}  // namespace triptych
