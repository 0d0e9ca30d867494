#include "compute/device/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "compute/common/text.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/cuda/cuda_device.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "compute/device/opencl/opencl_device.hpp"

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

struct Candidate {
    DeviceKind kind;
    bool is_gpu;
    bool is_only_for_formulas;
};

/// What `auto` tries before `cpu`, in order. On the processor, the built-in engines beat every driver, and
/// every driver beats the interpreter. There, llvmpipe runs eight invocations in a vector, and PoCL one at a
/// time.
constexpr auto candidates = std::to_array<Candidate>({{DeviceKind::cuda, true, false},
                                                      {DeviceKind::opencl, true, false},
                                                      {DeviceKind::gl, true, true},
                                                      {DeviceKind::gl, false, true},
                                                      {DeviceKind::opencl, false, true}});

/// The index of the device that is likely the fastest.
std::size_t best_of(const std::vector<DeviceInfo>& devices, unsigned local_rank) {
    const auto merit = [](const DeviceInfo& info) {
        return std::tuple(info.available, info.has_doubles, info.is_gpu, !info.is_integrated);
    };
    std::vector<std::size_t> equals;
    const DeviceInfo& best = *std::ranges::max_element(devices, {}, merit);
    for (std::size_t i = 0; i < devices.size(); ++i) {
        if (merit(devices[i]) == merit(best)) equals.push_back(i);
    }
    std::ranges::sort(equals, {}, [&](std::size_t i) { return std::pair(~devices[i].compute_units, i); });
    return equals[local_rank % equals.size()];
}

std::shared_ptr<Device> open_fastest(std::span<const Candidate> untried, const DeviceOptions& options) {
    std::map<DeviceKind, std::vector<DeviceInfo>> listed;
    for (const Candidate& candidate : untried) {
        if (candidate.is_only_for_formulas && !options.for_formulas) continue;
        const Driver& driver = *std::ranges::find(drivers, candidate.kind, &Driver::kind);
        std::vector<DeviceInfo>& devices = listed[driver.kind];
        if (devices.empty()) devices = driver.list(options);
        std::vector<DeviceInfo> suitable = devices;
        for (DeviceInfo& info : suitable) info.available &= candidate.is_gpu || !info.is_gpu;
        const std::size_t best = best_of(suitable, options.local_rank);
        const DeviceInfo& info = suitable[best];
        if (info.is_gpu != candidate.is_gpu || !info.has_doubles || !(info.available || info.is_gpu))
            continue;
        try {
            if (info.available) return driver.open(best, options);
            options.warn(fmt::format("Not using {}: {}. {}", info.id, info.reason, info.remedy));
        } catch (const DeviceError& error) {
            options.warn(fmt::format("Not using {}: {}.", info.id, error.what()));
        }
    }
    return open_cpu_device(0, options);
}

}  // namespace

void warn_on_stderr(const std::string& message) {
    fmt::print(stderr, "triptych: {}\n", message);
}

std::shared_ptr<Device> open_fallback(const DeviceInfo& failed, std::string_view cause,
                                      const DeviceOptions& options) {
    if (failed.kind == DeviceKind::cpu) return nullptr;
    const auto* tried = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
        return candidate.kind == failed.kind && candidate.is_gpu == failed.is_gpu;
    });
    std::shared_ptr<Device> next =
        open_fastest({tried == candidates.end() ? tried : tried + 1, candidates.end()}, options);
    options.warn(fmt::format("{}. Going on with {} in place of {}.", cause, next->info().id, failed.id));
    return next;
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

std::shared_ptr<Device> open_device(std::string_view request, const DeviceOptions& options) {
    const Place place("--device");
    const std::size_t colon = request.find(':');
    const std::string kind = lower_case(request.substr(0, colon));
    if (kind == "auto" && colon == std::string_view::npos) return open_fastest(candidates, options);
    const auto* driver = std::ranges::find(drivers, kind, &Driver::name);
    if (driver == drivers.end()) {
        throw InputError(place,
                         "unknown device " + quote(request) + "; use auto, cpu, opencl[:N], cuda[:N] or gl");
    }

    const std::vector<DeviceInfo> devices = driver->list(options);
    std::size_t index = best_of(devices, options.local_rank);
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
