#include "tests/stand_ins/cuda/gpu.hpp"

#include "compute/device/catalog.hpp"
#include "tests/stand_ins/gl_access.hpp"

namespace triptych::stand_in {

Gpu& Gpu::instance() {
    static Gpu* const gpu = new Gpu;
    return *gpu;
}

std::vector<CUcontext>& Gpu::context_stack() {
    struct Stack {
        std::vector<CUcontext> contexts;
        ~Stack() { require(contexts.empty(), "a thread ended with a context still pushed"); }
    };
    // NOLINTNEXTLINE(misc-use-internal-linkage)
    thread_local Stack stack;
    return stack.contexts;
}

KernelDevice& Gpu::worker() {
    if (!worker_) worker_ = open_device("opencl");
    return dynamic_cast<KernelDevice&>(*worker_);
}

void Gpu::reset() {
    worker_.reset();
    lost = CUDA_SUCCESS;
}

CUdeviceptr Gpu::allocate(std::size_t bytes, bool is_mapping) {
    std::size_t used = bytes;
    for (const auto& entry : memory) used += entry.second.bytes;
    if (!is_mapping && used > std::stoull(setting("CUDA_STAND_IN_MEMORY", "4000000000"))) return 0;
    const CUdeviceptr address = std::exchange(next_address_, next_address_ + (bytes / 4096 + 2) * 4096);
    memory[address] = {worker().allocate_filled(bytes, static_cast<std::uint8_t>(garbage)), bytes, nullptr,
                       is_mapping};
    ++Referee::instance().live_objects;
    return address;
}

void Gpu::release(CUdeviceptr address) {
    memory.erase(address);
    --Referee::instance().live_objects;
}

std::pair<Allocation&, std::size_t> Gpu::use(CUdeviceptr address, std::size_t bytes, CUstream stream) {
    auto found = memory.upper_bound(address);
    require(found != memory.begin() &&
                address + bytes <= std::prev(found)->first + std::prev(found)->second.bytes,
            "device memory was used that is not allocated or mapped");
    Allocation& allocation = (--found)->second;
    require(allocation.last_used_in == nullptr || allocation.last_used_in == stream,
            "two streams use the same memory, in no order");
    allocation.last_used_in = &streams[stream];
    return {allocation, address - found->first};
}

void Gpu::synchronize(CUstream stream) {
    for (const auto& arrive : std::exchange(streams[stream].arrivals, {})) {
        if (lost == CUDA_SUCCESS) arrive();
    }
    worker().finish();
    for (auto& entry : memory) {
        if (entry.second.last_used_in == stream) entry.second.last_used_in = nullptr;
    }
}

}  // namespace triptych::stand_in
