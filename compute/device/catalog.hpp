// Lists and opens devices.
#pragma once

#include <functional>
#include <string_view>

#include "compute/device/workload.hpp"

namespace triptych {

/// Receives a sentence when a long compile begins, and an empty one when it ends, on the thread that
/// compiles.
using CompileReporter = std::function<void(const std::string&)>;

struct DeviceOptions {
    unsigned threads = 0;  ///< the threads of `cpu`; 0 is every core
    GlBinding gl{};
    /// Receives the reason why a GPU was passed over.
    std::function<void(const std::string&)> warn = [](const std::string& /*message*/) {};
    CompileReporter report_compiling = [](const std::string& /*sentence*/) {};
    /// This process's rank among those of one run on this machine. Where the request leaves a choice, the
    /// ranks take equal devices round-robin.
    unsigned local_rank = 0;
    /// Whether the work is in the kernel language. Only then is `gl` listed, or taken by `auto`.
    bool for_formulas = false;
    /// Estimates the work, given the workers of `cpu`. It is called only where there is a GPU to choose.
    std::function<Workload(unsigned workers)> estimate{};
};

/// Sets what OpenCL drivers read from the environment, unless the user has. Call it before any thread starts.
/// `threads` limits drivers that run on the processor; 0 is every core.
void prepare_drivers(unsigned threads);

/// The devices of one kind, or a row with the reason and the remedy if it has none.
std::vector<DeviceInfo> list_devices_of(DeviceKind kind, const DeviceOptions& options);
/// The devices of every kind.
std::vector<DeviceInfo> list_devices(const DeviceOptions& options = {});

/// Whether the request is `auto` or `gpu`, which may fall back to another device.
bool is_automatic(std::string_view request);

/// Opens `auto`, `gpu`, `cpu`, `opencl[:N]`, `cuda[:N]` or `gl`. Only the drivers that the request needs are
/// loaded.
std::shared_ptr<Device> open_device(std::string_view request, const DeviceOptions& options = {});

}  // namespace triptych
