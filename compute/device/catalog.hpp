#pragma once

#include <functional>
#include <string_view>

#include "compute/device/device.hpp"

namespace triptych {

void warn_on_stderr(const std::string& message);

struct DeviceOptions {
    unsigned threads = 0;  ///< for devices that run on the processor; 0 is every core
    GlBinding gl{};
    /// Is told why a GPU was passed over. By default that goes to stderr.
    std::function<void(const std::string&)> warn = warn_on_stderr;
    /// Among the processes of one run on this machine. Where the request leaves a choice, they take equal
    /// devices in turn.
    unsigned local_rank = 0;
    /// The work is in the kernel language. Only then is `gl` listed, or taken by `auto`.
    bool for_formulas = false;
};

/// Every device, and a row with the reason and the remedy for each kind that has none.
std::vector<DeviceInfo> list_devices(const DeviceOptions& options = {});

/// Opens `auto`, `cpu`, `opencl[:N]`, `cuda[:N]` or `gl`. Only `auto` falls back to another device, and only
/// the drivers that the request needs are loaded.
std::shared_ptr<Device> open_device(std::string_view request, const DeviceOptions& options = {});

/// The next best device after one that failed with `cause`: the next that `auto` would try, and last `cpu`.
/// Warns of the change. Null if it was `cpu` that failed.
std::shared_ptr<Device> open_fallback(const DeviceInfo& failed, std::string_view cause,
                                      const DeviceOptions& options);

}  // namespace triptych
