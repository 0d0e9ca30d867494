#include "compute/device/catalog.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "compute/common/text.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/cuda/cuda_device.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "compute/device/opencl/opencl_device.hpp"
#include "compute/device/ranking.hpp"

namespace triptych {
namespace {

struct Driver {
    DeviceKind kind;
    std::string_view name;
    std::vector<DeviceInfo> (*list)(const DeviceOptions&);
    std::shared_ptr<Device> (*open)(std::size_t index, const DeviceOptions&);
};

/// In the order in which they are listed.
constexpr std::array drivers{Driver{DeviceKind::cpu, "cpu", list_cpu_devices, open_cpu_device},
                             Driver{DeviceKind::opencl, "opencl", list_opencl_devices, open_opencl_device},
                             Driver{DeviceKind::cuda, "cuda", list_cuda_devices, open_cuda_device},
                             Driver{DeviceKind::gl, "gl", list_gl_devices, open_gl_device}};

/// The index of the device that is likely the fastest.
std::size_t index_of_best(const std::vector<DeviceInfo>& devices, unsigned local_rank) {
    const auto merit = [](const DeviceInfo& info) {
        return std::tuple(info.available, info.is_gpu, !info.is_integrated, info.has_doubles);
    };
    const auto best = merit(*std::ranges::max_element(devices, {}, merit));
    std::vector<DeviceInfo> equals = devices;
    std::erase_if(equals, [&](const DeviceInfo& info) { return merit(info) != best; });
    const auto index_of = [&](const DeviceInfo& info) {
        return static_cast<std::size_t>(std::ranges::find(devices, info.id, &DeviceInfo::id) -
                                        devices.begin());
    };
    std::ranges::sort(equals, {},
                      [&](const DeviceInfo& info) { return std::pair(~info.compute_units, index_of(info)); });
    return index_of(choose_among_equals(std::move(equals), local_rank));
}

}  // namespace

void prepare_drivers(unsigned threads) {
    // PoCL's own handler would make integer division by zero on the host go on silently.
    setenv("POCL_SIGFPE_HANDLER", "0", 0);
    if (threads != 0) setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(threads).c_str(), 0);
    // Mesa's OpenCL lists no GPU unless it is told to.
    setenv("RUSTICL_ENABLE", "radeonsi,iris", 0);
}

std::vector<DeviceInfo> list_devices_of(DeviceKind kind, const DeviceOptions& options) {
    return std::ranges::find(drivers, kind, &Driver::kind)->list(options);
}

std::vector<DeviceInfo> list_devices(const DeviceOptions& options) {
    std::vector<DeviceInfo> all;
    for (const Driver& driver : drivers) {
        if (driver.kind == DeviceKind::gl && !options.for_formulas) continue;
        const std::vector<DeviceInfo> devices = driver.list(options);
        all.insert(all.end(), devices.begin(), devices.end());
    }
    return all;
}

bool is_automatic(std::string_view request) {
    return lower_case(request) == "auto" || lower_case(request) == "gpu";
}

std::shared_ptr<Device> open_device(std::string_view request, const DeviceOptions& options) {
    if (is_automatic(request)) {
        Ranking ranking = rank_devices(request, options);
        return open_next(ranking, options);
    }
    const SourceLocation place("--device");
    const std::size_t colon = request.find(':');
    const std::string kind = lower_case(request.substr(0, colon));
    const auto* driver = std::ranges::find(drivers, kind, &Driver::name);
    if (driver == drivers.end()) {
        throw InputError(
            place, "unknown device " + quote(request) + "; use auto, gpu, cpu, opencl[:N], cuda[:N] or gl");
    }

    const std::vector<DeviceInfo> devices = driver->list(options);
    std::size_t index = index_of_best(devices, options.local_rank);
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
