// The `opencl` devices.
#pragma once

#include "compute/device/catalog.hpp"

namespace triptych {

/// Lists the devices of all OpenCL platforms. If there is none, the only row says why.
std::vector<DeviceInfo> list_opencl_devices(const DeviceOptions& options);
std::shared_ptr<Device> open_opencl_device(std::size_t index, const DeviceOptions& options);

}  // namespace triptych
