// The `gl` device, which runs formulas as OpenGL compute shaders.
#pragma once

#include "compute/device/catalog.hpp"

namespace triptych {

/// Lists one device: the driver that draws, or else EGL's first. If it cannot compute, the row says why.
std::vector<DeviceInfo> list_gl_devices(const DeviceOptions& options);
std::shared_ptr<Device> open_gl_device(std::size_t index, const DeviceOptions& options);

/// Whether that GL_RENDERER is one of Mesa's on the processor.
bool draws_in_software(std::string_view renderer);

}  // namespace triptych
