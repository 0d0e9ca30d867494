#include "compute/device/ranking.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/common/text.hpp"
#include "compute/device/advice.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych {
namespace {

/// How many times faster than `cpu`'s interpreter a formula runs as native code, and with the drivers on the
/// processor. llvmpipe runs eight invocations in a vector, and PoCL one at a time.
constexpr double native_speedup = 40;
constexpr double llvmpipe_speedup = 20;
constexpr double opencl_speedup = 6;
/// Threads share cores, caches and memory, so n of them do the work of about n^0.8.
constexpr double thread_scaling = 0.8;
/// In the window, the processor's results must still travel to the GPU, and its cores serve the panels too.
constexpr double window_penalty = 2;

struct Candidate {
    DeviceInfo info;
    double seconds = 0;
};

/// Whether `cpu` must interpret formulas, since it compiles them only for AVX2 and later.
bool interprets(const DeviceOptions& options) {
#ifdef __x86_64__
    if ((hwy::SupportedTargets() & HWY_AVX2) != 0) return false;
#endif
    return options.for_formulas;
}

void warn_unused(const DeviceInfo& info, std::string_view cause, const DeviceOptions& options) {
    options.warn(std::string(trim(fmt::format("Not using {}: {}. {}", info.id, cause, info.remedy))));
}

bool is_usable_gpu(const DeviceInfo& info) {
    return info.available && info.is_gpu;
}

/// The device's speed, measured if it is not known. Nothing, after a warning, if the device fails.
std::optional<Speed> find_speed(const DeviceInfo& info, DeviceOptions options) {
    if (const std::optional<Speed> known = known_speed(info)) return known;
    // OpenCL can share only on the thread that draws, but `gl` is whichever driver draws.
    if (info.kind != DeviceKind::gl) options.gl = {};
    try {
        return speed_of(dynamic_cast<KernelDevice&>(*open_device(info.id, options)));
    } catch (const DeviceError& error) {
        warn_unused(info, error.what(), options);
        return std::nullopt;
    }
}

/// Estimates a step's time on a GPU. Nothing if `auto` must not give it the work.
std::optional<double> seconds_on_gpu(const DeviceInfo& info, const Workload& work,
                                     const DeviceOptions& options) {
    if (work.needs_doubles() && !info.has_doubles) return std::nullopt;
    const std::optional<Speed> speed = find_speed(info, options);
    if (!speed || (work.needs_doubles() && speed->emulates_doubles())) return std::nullopt;
    return work.gpu_seconds(*speed);
}

/// Estimates a step's time for a driver that runs on the processor. It only beats `cpu`'s interpreter of
/// formulas.
std::optional<double> seconds_on_processor(const DeviceInfo& info, const Workload& work,
                                           const DeviceOptions& options) {
    if (!interprets(options) || (work.needs_doubles() && !info.has_doubles)) return std::nullopt;
    return work.cpu_seconds / (info.kind == DeviceKind::gl ? llvmpipe_speedup : opencl_speedup);
}

/// Lists all devices but `cpu`. Where CUDA works, OpenCL's view of the same GPUs is left out.
std::vector<DeviceInfo> list_drivers(DeviceOptions options) {
    const GlBinding drawing = std::exchange(options.gl, {});
    std::vector<DeviceInfo> devices = list_devices_of(DeviceKind::cuda, options);
    const bool has_cuda = std::ranges::any_of(devices, is_usable_gpu);
    for (DeviceInfo& info : list_devices_of(DeviceKind::opencl, options)) {
        if (!has_cuda || vendor_of(info.vendor) != Vendor::nvidia) devices.push_back(std::move(info));
    }
    options.gl = drawing;
    if (options.for_formulas) devices.push_back(list_devices_of(DeviceKind::gl, options).front());
    return devices;
}

/// The first device of the ranking, and those of the same model that follow it.
std::vector<DeviceInfo> leading_equals(const Ranking& ranking, const DeviceOptions& options) {
    const auto is_equal = [&](const DeviceInfo& info) {
        return info.kind == ranking.front().kind && info.name == ranking.front().name;
    };
    std::vector<DeviceInfo> equals(ranking.begin(), std::ranges::find_if_not(ranking, is_equal));
    if (equals.size() == 1 || options.gl.api == GlBinding::Api::none) return equals;
    // The ranking was made away from OpenGL's thread, so it does not know which of them draws.
    for (const DeviceInfo& listed : list_devices_of(ranking.front().kind, options)) {
        const auto same = std::ranges::find(equals, listed.id, &DeviceInfo::id);
        if (same != equals.end()) same->draws = listed.draws;
    }
    return equals;
}

}  // namespace

Ranking rank_devices(std::string_view request, const DeviceOptions& options) {
    const DeviceInfo cpu = list_devices_of(DeviceKind::cpu, options).front();
    const std::vector<DeviceInfo> devices = list_drivers(options);
    const bool has_gpu = std::ranges::any_of(devices, is_usable_gpu);
    Workload work{.doubles = options.for_formulas ? 1e9 : 0};
    if (options.estimate && (has_gpu || options.for_formulas)) work = options.estimate(cpu.compute_units);
    if (interprets(options)) work.cpu_seconds *= native_speedup;
    work.cpu_seconds *=
        std::pow(cpu.compute_units, 1 - thread_scaling) * (std::isinf(work.steps) ? window_penalty : 1);

    const bool demands_gpu = lower_case(request) == "gpu";
    std::vector<Candidate> candidates;
    for (const DeviceInfo& info : devices) {
        // An old OpenCL driver beside one that works is no news.
        const bool is_missed = info.kind == DeviceKind::cuda || (info.kind == DeviceKind::opencl && !has_gpu);
        if (!info.available && info.is_gpu && is_missed) warn_unused(info, info.reason, options);
        if (!info.available) continue;
        const std::optional<double> seconds =
            info.is_gpu ? seconds_on_gpu(info, work, options) : seconds_on_processor(info, work, options);
        if (seconds && (*seconds < work.cpu_seconds || (demands_gpu && info.is_gpu)))
            candidates.push_back({info, *seconds});
    }
    std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
        return std::tuple(demands_gpu && !candidate.info.is_gpu, candidate.seconds, candidate.info.id);
    });
    if (demands_gpu && (candidates.empty() || !candidates.front().info.is_gpu))
        options.warn("No GPU can do this work, so the processor does; 'triptych devices' says why.");

    Ranking ranking;
    for (Candidate& candidate : candidates) ranking.push_back(std::move(candidate.info));
    ranking.push_back(cpu);
    return ranking;
}

DeviceInfo choose_among_equals(std::vector<DeviceInfo> equals, unsigned local_rank) {
    if (std::ranges::any_of(equals, &DeviceInfo::draws))
        std::erase_if(equals, [](const DeviceInfo& info) { return !info.draws; });
    return equals[local_rank % equals.size()];
}

std::shared_ptr<Device> open_next(Ranking& ranking, const DeviceOptions& options) {
    for (;;) {
        const DeviceInfo info = choose_among_equals(leading_equals(ranking, options), options.local_rank);
        ranking.erase(std::ranges::find(ranking, info.id, &DeviceInfo::id));
        try {
            return open_device(info.id, options);
        } catch (const DeviceError& error) {
            if (ranking.empty()) throw;
            warn_unused(info, error.what(), options);
        }
    }
}

std::shared_ptr<Device> open_fallback(Ranking& ranking, const DeviceInfo& failed, std::string_view cause,
                                      const DeviceOptions& options) {
    if (ranking.empty()) return nullptr;
    std::shared_ptr<Device> next = open_next(ranking, options);
    options.warn(fmt::format("{}. Going on with {} in place of {}.", cause, next->info().id, failed.id));
    return next;
}

void work_on_device(std::string_view request, const DeviceOptions& options,
                    const std::function<void(const std::shared_ptr<Device>&)>& work) {
    Ranking untried = is_automatic(request) ? rank_devices(request, options) : Ranking();
    for (auto opened = untried.empty() ? open_device(request, options) : open_next(untried, options);;) {
        try {
            work(opened);
            return;
        } catch (const DeviceError& error) {
            if (!is_automatic(request))
                throw DeviceError(
                    error.what() +
                    std::string(". A device that is named is never replaced; try --device cpu, or auto"));
            opened = open_fallback(untried, opened->info(), error.what(), options);
            if (!opened) throw;
        }
    }
}

std::optional<std::string> suggest_replacement(const DeviceInfo& failed, const DeviceOptions& options) {
    if (failed.kind == DeviceKind::cpu) return std::nullopt;
    if (!interprets(options)) return "cpu";
    for (const DeviceInfo& info : list_devices_of(DeviceKind::opencl, options)) {
        if (info.available && !info.is_gpu && info.has_doubles && info.id != failed.id) return info.id;
    }
    return "cpu";
}

}  // namespace triptych
