#include "compute/device/cpu/cpu_device.hpp"

#include <hwy/targets.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "compute/common/text.hpp"

namespace triptych {
namespace {

class HostBuffer final : public Buffer {
public:
    explicit HostBuffer(std::size_t bytes) : Buffer(bytes), owned_(bytes), memory_(owned_.data()) {}
    explicit HostBuffer(std::span<std::byte> memory) : Buffer(memory.size()), memory_(memory.data()) {}

    [[nodiscard]] std::byte* memory() const { return memory_; }

private:
    std::vector<std::byte> owned_;
    std::byte* memory_;
};

class BorrowedHostBuffer final : public BorrowedBuffer {
public:
    explicit BorrowedHostBuffer(std::span<std::byte> memory) : buffer_(memory) {}

    Buffer& acquire() override { return buffer_; }
    void release() override {}

private:
    HostBuffer buffer_;
};

std::string processor_name() {
    std::ifstream cpuinfo("/proc/cpuinfo");
    for (std::string line; std::getline(cpuinfo, line);) {
        if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "Processor";
}

DeviceInfo describe(unsigned threads) {
    const unsigned workers = threads != 0 ? threads : static_cast<unsigned>(tbb::info::default_concurrency());
    static const std::string name = processor_name();
    const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
    const std::string vectors = hwy::TargetName(targets & -targets);
    return {.kind = DeviceKind::cpu,
            .id = "cpu",
            .name = name,
            .driver = (vectors.starts_with("AVX3") ? "AVX-512" : vectors) + ", " + counted(workers, "thread"),
            .available = true,
            .compute_units = workers,
            .memory_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE))};
}

}  // namespace

struct CpuDevice::Threads {
    explicit Threads(unsigned count)
        : allowance(tbb::global_control::max_allowed_parallelism,
                    std::max(count, static_cast<unsigned>(tbb::info::default_concurrency()))),
          arena(static_cast<int>(count)) {}

    tbb::global_control allowance;  // lets --threads exceed the cores
    tbb::task_arena arena;
};

CpuDevice::CpuDevice(unsigned threads) : Device(describe(threads)) {}
CpuDevice::~CpuDevice() = default;

void CpuDevice::parallel_for(std::size_t count, std::size_t grain, const RangeTask& task) {
    const std::size_t ranges = (count + grain - 1) / grain;
    const auto run = [&](std::size_t range, unsigned worker) {
        task(range * grain, std::min(count, (range + 1) * grain), worker);
    };
    if (ranges <= 1 || workers() == 1) {
        for (std::size_t range = 0; range < ranges; ++range) run(range, 0);
        return;
    }
    if (!threads_) threads_ = std::make_unique<Threads>(workers());
    threads_->arena.execute([&] {
        // Each worker starts on the same partition in every pass, which its cache still holds, and then
        // steals from the others.
        struct alignas(64) Partition {
            std::atomic<std::size_t> taken = 0;
        };
        std::vector<Partition> partitions(workers());
        tbb::parallel_for(0U, workers(), [&](unsigned) {
            const auto worker = static_cast<unsigned>(tbb::this_task_arena::current_thread_index());
            for (std::size_t i = 0; i < partitions.size(); ++i) {
                const std::size_t partition = (worker + i) % partitions.size();
                const std::size_t first = ranges * partition / partitions.size();
                const std::size_t end = ranges * (partition + 1) / partitions.size();
                for (std::size_t range = 0; (range = first + partitions[partition].taken++) < end;)
                    run(range, worker);
            }
        });
    });
}

std::unique_ptr<Buffer> CpuDevice::allocate(std::size_t bytes) {
    return std::make_unique<HostBuffer>(bytes);
}

void CpuDevice::fill(Buffer& buffer, std::uint8_t value) {
    std::ranges::fill(view<std::uint8_t>(buffer), value);
}

std::unique_ptr<BorrowedBuffer> CpuDevice::borrow_host_memory(std::span<std::byte> memory) {
    return std::make_unique<BorrowedHostBuffer>(memory);
}

std::byte* CpuDevice::memory_of(const Buffer& buffer) {
    return dynamic_cast<const HostBuffer&>(buffer).memory();
}

void CpuDevice::copy_in(Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) {
    std::memcpy(memory_of(buffer) + offset, bytes.data(), bytes.size());
}

void CpuDevice::copy_out(const Buffer& buffer, std::size_t offset, std::span<std::byte> bytes) {
    std::memcpy(bytes.data(), memory_of(buffer) + offset, bytes.size());
}

std::vector<DeviceInfo> list_cpu_devices(const DeviceOptions& options) {
    return {describe(options.threads)};
}

std::shared_ptr<Device> open_cpu_device(std::size_t /*index*/, const DeviceOptions& options) {
    return std::make_shared<CpuDevice>(options.threads);
}

}  // namespace triptych
