#pragma once

#include <string>

namespace triptych::cuda {

/// Compiles CUDA C++ for a GPU of `capability`, such as 86, with NVRTC, which is opened at the first call.
/// Gives machine code, or PTX for a GPU that is newer than NVRTC. `driver_version` counts as the driver does:
/// 13000 is 13.0. Throws UnsupportedError if there is no NVRTC that suits the two, and DeviceError if it
/// refuses the source.
std::string compile_with_nvrtc(const std::string& source, int capability, int driver_version);

}  // namespace triptych::cuda
