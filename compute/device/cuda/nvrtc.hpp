// Loads NVRTC at run time, and compiles CUDA C++ with it.
#pragma once

#include <memory>
#include <string>

#include "compute/common/error.hpp"

namespace triptych::cuda {

/// No NVRTC is installed that suits the GPU and its driver.
class NoCompilerError : public UnsupportedError {
public:
    NoCompilerError(const std::string& reason, const char* its_remedy)
        : UnsupportedError(reason), remedy(its_remedy) {}

    const char* remedy;
};

/// NVIDIA's run-time compiler, set up for one GPU.
class Nvrtc {
public:
    /// `capability` is the compute capability, such as 86, and `driver_version` counts as the driver does:
    /// 12020 is 12.2. Opens the newest library that suits both, or throws NoCompilerError.
    Nvrtc(int capability, int driver_version);

    /// The library's name and version, such as `NVRTC 12.1`.
    [[nodiscard]] std::string name() const;
    /// The cache key's prefix: everything but the source that decides what `compile` gives.
    [[nodiscard]] std::string identity() const;
    /// Compiles to machine code, or to PTX for a GPU that is newer than NVRTC. `file` names the source in
    /// messages. Throws DeviceError if it is refused.
    [[nodiscard]] std::string compile(const std::string& source, std::string_view file) const;

private:
    struct Library;

    std::shared_ptr<const Library> library_;
    bool makes_machine_code_ = false;
    std::string target_;  // the option that names the architecture
};

}  // namespace triptych::cuda
