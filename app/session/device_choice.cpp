#include "app/session/device_choice.hpp"

#include "compute/device/advice.hpp"
#include "compute/device/gl/gl_device.hpp"
#include "render/context.hpp"

namespace triptych {

DeviceChoice::DeviceChoice(std::string request, DeviceOptions options, std::function<void()> on_done)
    : worker_(std::move(on_done)) {
    options.warn = [this](const std::string& message) { result_.warnings.push_back(message); };
    worker_.start([this, request = std::move(request), options = std::move(options), vendor = gl_vendor(),
                   renderer = gl_renderer()] {
        result_.ranking = rank_devices(request, options);
        if (draws_in_software(renderer)) return;
        // That has the reason and the remedy of any other warning about the GPU.
        if (const auto advice = explain_idle_gpu(vendor, renderer, list_devices()))
            result_.warnings = {*advice};
    });
}

DeviceChoice::Result DeviceChoice::collect() {
    worker_.collect();
    return std::move(result_);
}

}  // namespace triptych
