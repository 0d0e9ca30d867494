// Finds OpenCL's devices, and tells which can share buffers with OpenGL.
#pragma once

#include "compute/device/device.hpp"
#include "compute/device/opencl/opencl_api.hpp"

namespace triptych::opencl {

struct FoundDevice {
    cl_platform_id platform = nullptr;
    cl_device_id id = nullptr;
    DeviceInfo info;
};

/// The devices of every platform. Throws DeviceError if there are none.
std::vector<FoundDevice> find_devices(const Api& api);

/// A context that shares objects with OpenGL; null if the device does not drive `gl`, or cannot share.
/// `failure` gets the error if it should have been able to.
Handle<cl_context> create_sharing_context(const Api& api, const FoundDevice& device, const GlBinding& gl,
                                          cl_int& failure);

}  // namespace triptych::opencl
