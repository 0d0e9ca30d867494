#pragma once

#include <cuda.h>

#include "tests/stand_ins/ptx/kernel.hpp"

namespace triptych::stand_in {

/// The PTX of a module, and its kernels as they are asked for.
class Code {
public:
    explicit Code(std::string_view text) : module(text) {}

    /// Null if there is none of that name.
    ptx::Kernel* kernel(const std::string& name);

    const ptx::Module module;

private:
    std::map<std::string, ptx::Kernel> kernels_;
};

/// What `cuModuleLoadData` is given: PTX, or a cubin that was compiled with `--generate-line-info`, and so
/// holds its PTX. The machine code is not run.
class Image {
public:
    explicit Image(const void* bytes);

    /// Why a driver of this version would not load it on this architecture, or success.
    [[nodiscard]] CUresult refusal(int driver, int architecture) const;
    /// It is kept until the process ends, for all images with the same PTX.
    [[nodiscard]] Code& code() const { return *code_; }

private:
    Code* code_ = nullptr;
    int machine_code_ = 0;  // a cubin's architecture
};

}  // namespace triptych::stand_in
