#include "app/session/device_ranker.hpp"

#include "compute/device/advice.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "render/context.hpp"

namespace triptych {

DeviceRanker::DeviceRanker(const std::string& request, const DeviceOptions& options,
                           std::function<void()> on_done)
    : worker_(std::move(on_done)) {
    worker_.start([this, request, options, vendor = gl_vendor(), renderer = gl_renderer()] {
        DeviceOptions collecting = options;
        collecting.warn = [this](const std::string& message) { result_.warnings.push_back(message); };
        result_.ranking = rank_devices(request, collecting);
        if (draws_in_software(renderer)) return;
        // The advice has the reason and the remedy of any other warning about the GPU, so it replaces them.
        if (const auto advice = explain_idle_gpu(vendor, renderer, list_devices()))
            result_.warnings = {*advice};
    });
}

DeviceRanker::Result DeviceRanker::collect() {
    worker_.collect();
    return std::move(result_);
}

}  // namespace triptych
