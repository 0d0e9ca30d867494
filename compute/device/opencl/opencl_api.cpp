#include "compute/device/opencl/opencl_api.hpp"

#include <fmt/core.h>

#include "compute/common/shared_library.hpp"
#include "compute/common/text.hpp"

namespace triptych::opencl {

Api::Api() {
    const SharedLibrary library("libOpenCL.so.1");
    if (!library.is_open()) throw DeviceError("the OpenCL loader (libOpenCL.so.1) is not installed");
#define TRIPTYCH_BIND(name) library.bind(name, #name);
    TRIPTYCH_OPENCL_FUNCTIONS(TRIPTYCH_BIND)
#undef TRIPTYCH_BIND
}

std::string Api::device_text(cl_device_id device, cl_device_info what) const {
    std::size_t size = 0;
    if (clGetDeviceInfo(device, what, 0, nullptr, &size) != CL_SUCCESS || size == 0) return "";
    std::string text(size, '\0');
    clGetDeviceInfo(device, what, size, text.data(), nullptr);
    return std::string(trim(text.substr(0, text.find('\0'))));
}

void check(cl_int status, std::string_view doing) {
    if (status == CL_SUCCESS) return;
    std::string_view advice = "try another device, or a newer driver";
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
        status == CL_INVALID_BUFFER_SIZE) {
        advice = "the device is out of memory; use a smaller scene or another device";
    } else if (status == CL_OUT_OF_RESOURCES) {
        advice = "the device ran out of resources or was reset; use a smaller scene or another device";
    }
    throw DeviceError(fmt::format("OpenCL failed while {} (error {}): {}", doing, status, advice));
}

}  // namespace triptych::opencl
