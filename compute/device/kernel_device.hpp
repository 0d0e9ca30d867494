// The interface of devices that compile and launch kernels.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <type_traits>

#include "compute/common/error.hpp"
#include "compute/device/device.hpp"
#include "compute/device/speed.hpp"

namespace triptych {

struct LaunchShape {
    unsigned groups = 1;
    unsigned group_size = 1;
};

/// A buffer, or the bytes of a value. It refers to its source and must not outlive it.
struct KernelArgument {
    const Buffer* buffer = nullptr;
    std::span<const std::byte> value;

    explicit KernelArgument(const Buffer& source) : buffer(&source) {}
    explicit KernelArgument(const std::unique_ptr<Buffer>& source) : buffer(source.get()) {}
    template <typename T>
        requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>) && (sizeof(T) % 4 == 0)
    explicit KernelArgument(const T& source) : value(std::as_bytes(std::span(&source, 1))) {}

    static KernelArgument of_bytes(std::span<const std::byte> bytes) {
        KernelArgument argument(0);
        argument.value = bytes;
        return argument;
    }
};

class Kernel {
public:
    Kernel() = default;
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    virtual ~Kernel() = default;

    /// Submits the kernel. Kernels take any group size up to MAX_GROUP_SIZE, so a device may shrink it.
    template <typename... Arguments>
    void launch(LaunchShape shape, const Arguments&... arguments) {
        const std::array packed{KernelArgument(arguments)...};
        submit(shape, packed);
    }

    virtual void submit(LaunchShape shape, std::span<const KernelArgument> arguments) = 0;
    /// The largest group that this kernel can have. A launch with larger ones is shrunk to it.
    [[nodiscard]] virtual unsigned max_group_size() const = 0;
};

/// The kernels of one source file. It must outlive them.
class Program {
public:
    Program() = default;
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    virtual ~Program() = default;

    virtual std::unique_ptr<Kernel> kernel(const char* name) = 0;
};

/// A device that runs kernels: every kind but `cpu`.
class KernelDevice : public Device {
public:
    using Device::Device;

    /// Compiles a built-in file in the dialect of `dialect.h`, named as for `assemble_source`. `gl` cannot.
    virtual std::unique_ptr<Program> load(std::string_view source) = 0;
    /// Compiles code that is made at run time, in the device's own language: OpenCL C, CUDA C++, or for `gl`
    /// SPIR-V or GLSL.
    virtual std::unique_ptr<Program> compile(const std::string& code) = 0;

    /// A launch that keeps the device busy with `count` items, for a kernel that strides over them.
    [[nodiscard]] static LaunchShape shape_for(std::size_t count) {
        constexpr std::size_t group_size = 128;
        const std::size_t groups = std::clamp<std::size_t>((count + group_size - 1) / group_size, 1, 1 << 16);
        return {static_cast<unsigned>(groups), group_size};
    }

    void require_doubles(std::string_view world) const {
        if (info().has_doubles) return;
        throw UnsupportedError(info().id + " (" + info().name + ") has no double precision, which " +
                               std::string(world) + " needs; choose another device, such as cpu");
    }

private:
    bool has_slow_doubles() override { return info().is_gpu && speed_of(*this).has_slow_doubles(); }
};

}  // namespace triptych
