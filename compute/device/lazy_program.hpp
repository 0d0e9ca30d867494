// Defers the compiling of kernels until they are used.
#pragma once

#include <map>

#include "compute/device/kernel_device.hpp"

namespace triptych {

/// Built-in kernels that are compiled when the first of them is needed.
class LazyProgram {
public:
    /// `source` is as for `KernelDevice::load`.
    LazyProgram(KernelDevice& device, std::string source) : device_(device), source_(std::move(source)) {}

    /// The kernel with that name. `name` must outlive this object, as a literal does.
    Kernel& operator[](const char* name) {
        if (!program_) program_ = device_.load(source_);
        std::unique_ptr<Kernel>& kernel = kernels_[name];
        if (!kernel) kernel = program_->kernel(name);
        return *kernel;
    }

private:
    KernelDevice& device_;
    std::string source_;
    std::unique_ptr<Program> program_;
    std::map<std::string_view, std::unique_ptr<Kernel>> kernels_;
};

}  // namespace triptych
