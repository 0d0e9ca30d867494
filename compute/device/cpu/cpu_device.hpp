// The `cpu` device: host memory, and a pool of threads from oneTBB.
#pragma once

#include <functional>

#include "compute/device/catalog.hpp"

namespace triptych {

/// The processor's cores. It runs the worlds' vectorised C++ engines instead of kernels.
class CpuDevice final : public Device {
public:
    /// Works on one range. `worker` is below `workers()`, and no two calls with the same one overlap, so it
    /// can index scratch memory.
    using RangeTask = std::function<void(std::size_t begin, std::size_t end, unsigned worker)>;

    explicit CpuDevice(unsigned threads = 0);
    ~CpuDevice() override;

    [[nodiscard]] unsigned workers() const { return info().compute_units; }
    /// Covers 0 .. count - 1 with ranges of at most `grain`, and returns when all are done.
    void parallel_for(std::size_t count, std::size_t grain, const RangeTask& task);

    template <typename T>
    static std::span<T> view(Buffer& buffer) {
        return {reinterpret_cast<T*>(memory_of(buffer)), buffer.bytes() / sizeof(T)};
    }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override;
    void fill(Buffer& buffer, std::uint8_t value) override;
    void finish() override {}
    std::unique_ptr<BorrowedBuffer> borrow_host_memory(std::span<std::byte> memory) override;
    std::unique_ptr<BorrowedBuffer> borrow_gl_buffer(unsigned /*name*/, std::size_t /*bytes*/) override {
        return nullptr;
    }

private:
    struct Threads;

    static std::byte* memory_of(const Buffer& buffer);
    void copy_in(Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) override;
    void copy_out(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) override;

    std::unique_ptr<Threads> threads_;
};

std::vector<DeviceInfo> list_cpu_devices(const DeviceOptions& options);
std::shared_ptr<Device> open_cpu_device(std::size_t index, const DeviceOptions& options);

}  // namespace triptych
