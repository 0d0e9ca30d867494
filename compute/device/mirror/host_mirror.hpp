// Copies a device buffer to the host incrementally.
#pragma once

#include "compute/device/kernel_device.hpp"

namespace triptych {

/// A device buffer whose contents are kept in host memory too. The device finds what has changed, and only
/// that is copied.
class HostMirror {
public:
    struct Range {
        std::size_t offset = 0;
        std::size_t bytes = 0;
    };

    HostMirror(Device& device, std::size_t bytes);

    [[nodiscard]] Buffer& buffer() const { return *buffer_; }

    /// Brings the first `bytes` of `host` up to date, and returns the ranges that it wrote. `host` is as
    /// large as the buffer, and holds what the last call left. It may compile a kernel.
    std::vector<Range> update(std::span<std::byte> host, std::size_t bytes);

private:
    std::vector<Range> find_changes(KernelDevice& device, std::size_t blocks);

    Device& device_;
    std::unique_ptr<Buffer> buffer_;
    std::unique_ptr<Buffer> copied_;  // the device's copy of what the host has
    std::unique_ptr<Buffer> flags_;
    std::unique_ptr<Program> program_;
    std::unique_ptr<Kernel> kernel_;
};

}  // namespace triptych
