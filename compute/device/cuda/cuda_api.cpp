#include "compute/device/cuda/cuda_api.hpp"

#include <fmt/core.h>

#include "compute/common/shared_library.hpp"

namespace triptych::cuda {
namespace {

std::string_view advice_for(Result result) {
    switch (result) {
        case error_out_of_memory: return "; use a smaller scene or another device";
        case error_invalid_image:
        case error_no_binary_for_gpu:
        case error_unsupported_ptx_version: return "; update the NVIDIA driver";
        case error_launch_timeout:
            return "; the display's watchdog stopped a kernel, and CUDA may stay unusable until the program "
                   "restarts";
        default: return "";
    }
}

}  // namespace

Api::Api() {
    const SharedLibrary library("libcuda.so.1");
    if (!library.is_open())
        throw UnsupportedError("no NVIDIA driver is installed (libcuda.so.1 was not found)");
#define TRIPTYCH_BIND(name, symbol, parameters) library.bind(name, #symbol);
    TRIPTYCH_CUDA_FUNCTIONS(TRIPTYCH_BIND)
#undef TRIPTYCH_BIND
    const Result result = init(0);
    if (result == error_no_device) throw UnsupportedError("the NVIDIA driver finds no GPU");
    check(result, "starting the driver");
}

void Api::check(Result result, std::string_view doing) const {
    if (result == success) return;
    const char* text = nullptr;
    if (error_string(result, &text) != success || text == nullptr) text = "unknown error";
    throw DeviceError(
        fmt::format("CUDA failed while {}: {} (error {}){}", doing, text, result, advice_for(result)));
}

}  // namespace triptych::cuda
