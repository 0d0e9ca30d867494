#pragma once

#include <filesystem>

#include "compute/device/device.hpp"
#include "compute/language/invocation.hpp"
#include "compute/language/ir/ssa.hpp"

namespace triptych {

/// Saves the last Vec of a call: as .npy in its element type, or as .png with a pixel for each invocation.
class KernelOutput {
public:
    /// Throws InputError if the call has nothing that could be saved under that name.
    KernelOutput(std::filesystem::path path, const language::Invocation& invocation,
                 const language::Extent& groups, const language::Extent& local);

    void save(Device& device, const Buffer& buffer) const;

private:
    void save_array(Device& device, const Buffer& buffer) const;
    void save_picture(Device& device, const Buffer& buffer) const;

    std::filesystem::path path_;
    language::BufferContents contents_;
    std::array<std::size_t, 3> grid_{};  // the extent of all invocations together
    bool is_picture_;
};

}  // namespace triptych
