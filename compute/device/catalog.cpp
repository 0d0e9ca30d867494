#include "compute/device/catalog.hpp"

#include <algorithm>
#include <array>

#include "compute/common/text.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/cuda/cuda_device.hpp"
#include "compute/device/opencl/opencl_device.hpp"

namespace triptych {
namespace {

struct Driver {
    std::string_view name;
    std::vector<DeviceInfo> (*list)(const DeviceOptions&);
    std::shared_ptr<Device> (*open)(std::size_t index, const DeviceOptions&);
};

/// In the order in which `auto` tries them.
constexpr std::array drivers{Driver{"cuda", list_cuda_devices, open_cuda_device},
                             Driver{"opencl", list_opencl_devices, open_opencl_device},
                             Driver{"cpu", list_cpu_devices, open_cpu_device}};

/// The index of the device that is likely the fastest.
std::size_t best_of(const std::vector<DeviceInfo>& devices) {
    const auto merit = [](const DeviceInfo& info) {
        return std::tuple(info.available, info.has_doubles, info.is_gpu, !info.is_integrated,
                          info.compute_units);
    };
    return static_cast<std::size_t>(std::ranges::max_element(devices, {}, merit) - devices.begin());
}

std::shared_ptr<Device> open_fastest(const DeviceOptions& options) {
    for (const Driver& driver : drivers) {
        const std::vector<DeviceInfo> devices = driver.list(options);
        const std::size_t best = best_of(devices);
        if (!devices[best].available || !devices[best].is_gpu || !devices[best].has_doubles) continue;
        try {
            return driver.open(best, options);
        } catch (const DeviceError& error) {
            std::fprintf(stderr, "triptych: passing over %s: %s\n", devices[best].id.c_str(), error.what());
        }
    }
    return open_cpu_device(0, options);
}

}  // namespace

std::vector<DeviceInfo> list_devices(const DeviceOptions& options) {
    std::vector<DeviceInfo> all;
    for (const Driver& driver : drivers) {
        const std::vector<DeviceInfo> devices = driver.list(options);
        all.insert(all.begin(), devices.begin(), devices.end());
    }
    return all;
}

std::shared_ptr<Device> open_device(std::string_view request, const DeviceOptions& options) {
    const Place place("--device");
    const std::size_t colon = request.find(':');
    const std::string kind = lower_case(request.substr(0, colon));
    if (kind == "auto" && colon == std::string_view::npos) return open_fastest(options);
    const auto* driver = std::ranges::find(drivers, kind, &Driver::name);
    if (driver == drivers.end()) {
        throw InputError(place,
                         "unknown device " + quote(request) + "; use auto, cpu, opencl[:N] or cuda[:N]");
    }

    const std::vector<DeviceInfo> devices = driver->list(options);
    std::size_t index = best_of(devices);
    if (colon != std::string_view::npos && devices[index].available) {
        const auto number = parse_integer(request.substr(colon + 1));
        if (!number || *number < 0 || static_cast<std::size_t>(*number) >= devices.size()) {
            throw InputError(place,
                             "there is no device " + quote(request) + "; 'triptych devices' lists them");
        }
        index = static_cast<std::size_t>(*number);
    }
    const DeviceInfo& info = devices[index];
    if (!info.available)
        throw DeviceError(info.id + " is not available: " + info.reason + ". " + info.remedy);
    return driver->open(index, options);
}

}  // namespace triptych
