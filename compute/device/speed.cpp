#include "compute/device/speed.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <sstream>

#include "compute/common/assets.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/device/kernel_cache.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych {
namespace {

// These two must match multiply_adds.inc.
constexpr unsigned group_size = 128;
constexpr double operations_per_iteration = 16;

/// Runs multiply-adds of one type, at a size that takes some milliseconds.
class RateProbe {
public:
    RateProbe(KernelDevice& device, std::string_view type)
        : device_(device),
          program_(device.compile(fmt::format("{}#define real {}\n{}",
                                              device.info().kind == DeviceKind::gl ? "#version 430\n" : "",
                                              type, asset("assets/kernels/multiply_adds.inc")))) {
        // First enough groups to fill any GPU, then longer loops, within what every driver lets run.
        // Each size gets two tries, since some drivers compile at the first launch, and any may be held up.
        while (iterations_ < 16'384 && std::min(seconds(), seconds()) < 0.005)
            (groups_ < 4096 ? groups_ : iterations_) *= 4;
    }

    double rate() { return operations_per_iteration * iterations_ * groups_ * group_size_ / seconds(); }

private:
    double seconds() {
        const Stopwatch watch;
        kernel_->launch({groups_, group_size_}, iterations_, sink_);
        device_.finish();
        return watch.seconds();
    }

    KernelDevice& device_;
    std::unique_ptr<Program> program_;
    std::unique_ptr<Kernel> kernel_ = program_->kernel("multiply_adds");
    std::unique_ptr<Buffer> sink_ = device_.allocate(sizeof(float));
    unsigned group_size_ = std::min(group_size, kernel_->max_group_size());
    unsigned groups_ = 1;
    std::uint32_t iterations_ = 16;
};

Speed measure(KernelDevice& device) {
    RateProbe floats(device, "float");
    std::optional<RateProbe> doubles;
    if (device.info().has_doubles) doubles.emplace(device, "double");
    // The probes alternate and the best rate counts, since a GPU raises its clock under load and other
    // programs use it too.
    Speed best;
    for (int round = 0; round < 5; ++round) {
        best.floats = std::max(best.floats, floats.rate());
        if (doubles) best.doubles = std::max(best.doubles, doubles->rate());
    }
    return best;
}

/// The timings of this process, which serve where the cache cannot be written.
struct Timings {
    std::mutex mutex;
    std::map<std::string, Speed> by_device;
};

Timings& timings() {
    static Timings all;
    return all;
}

std::string identity_of(const DeviceInfo& device) {
    return fmt::format("{} {} {}", device.name, device.driver, device.has_doubles);
}

}  // namespace

std::optional<Speed> known_speed(const DeviceInfo& device) {
    if (device.speed) return device.speed;
    const std::string identity = identity_of(device);
    std::istringstream cached(CacheEntry("speed", identity).read().value_or(""));
    if (Speed speed; cached >> speed.floats >> speed.doubles) return speed;
    const std::scoped_lock lock(timings().mutex);
    const auto found = timings().by_device.find(identity);
    return found != timings().by_device.end() ? std::optional(found->second) : std::nullopt;
}

Speed speed_of(KernelDevice& device) {
    if (const std::optional<Speed> known = known_speed(device.info())) return *known;
    const Speed speed = measure(device);
    const std::string identity = identity_of(device.info());
    CacheEntry("speed", identity).write(fmt::format("{} {}\n", speed.floats, speed.doubles));
    const std::scoped_lock lock(timings().mutex);
    return timings().by_device[identity] = speed;
}

}  // namespace triptych
