#pragma once

#include <map>
#include <string>
#include <vector>

namespace triptych::stand_in {

/// What nvcc put into an uncompressed fat binary.
struct Fatbin {
    Fatbin() = default;
    explicit Fatbin(const void* image);

    std::string source;             ///< the kernel file that it was compiled from
    std::vector<int> machine_code;  ///< the architectures, such as 75
    int ptx_architecture = 0;
    /// For each kernel, the bytes of each parameter as the PTX declares them.
    std::map<std::string, std::vector<std::size_t>> kernels;
};

/// For each parameter of a kernel in `source`, whether it is a pointer. PTX does not tell those from 64-bit
/// numbers.
std::vector<bool> pointer_parameters(const std::string& source, const std::string& kernel);

}  // namespace triptych::stand_in
