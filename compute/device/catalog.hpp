#pragma once

#include <string_view>

#include "compute/device/device.hpp"

namespace triptych {

struct DeviceOptions {
    unsigned threads = 0;  ///< for devices that run on the processor; 0 is every core
    GlBinding gl{};
};

/// Every device, and a row with the reason and the remedy for each kind that has none.
std::vector<DeviceInfo> list_devices(const DeviceOptions& options = {});

/// Opens `auto`, `cpu`, `opencl[:N]` or `cuda[:N]`. Only `auto` falls back to another device, and only
/// the drivers that the request needs are loaded.
std::shared_ptr<Device> open_device(std::string_view request, const DeviceOptions& options = {});

}  // namespace triptych
