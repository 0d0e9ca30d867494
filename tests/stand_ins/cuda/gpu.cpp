#include "tests/stand_ins/cuda/gpu.hpp"

#include <fmt/core.h>

#include <cstring>

#pragma GCC visibility push(default)
#include "tests/stand_ins/control.hpp"
#pragma GCC visibility pop

namespace triptych::stand_in {

Gpu::Gpu() {
    std::atexit([] { instance().print_accounts(); });
}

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

CUdeviceptr Gpu::allocate(std::size_t bytes, bool is_mapping) {
    std::size_t used = bytes;
    for (const auto& entry : memory) used += entry.second.bytes;
    if (!is_mapping && used > std::stoull(setting("CUDA_STAND_IN_MEMORY", "4000000000"))) return 0;
    const CUdeviceptr address = space_.allocate(bytes);
    memory[address] = {bytes, nullptr, is_mapping};
    ++Referee::instance().live_objects;
    return address;
}

void Gpu::release(CUdeviceptr address) {
    memory.erase(address);
    space_.release(address);
    --Referee::instance().live_objects;
}

std::span<std::byte> Gpu::use(CUdeviceptr address, std::size_t bytes, CUstream stream) {
    const std::span found = space_.bytes_at(address, bytes);
    Allocation& allocation = memory.at(ptx::Memory::start_of(address));
    require(allocation.last_used_in == nullptr || allocation.last_used_in == stream,
            "two streams use the same memory, in no order");
    allocation.last_used_in = &streams[stream];
    return found;
}

void Gpu::run(const CUfunc_st& function, ptx::Launch launch, CUstream stream) {
    for (const std::span argument : launch.arguments) {
        CUdeviceptr address = 0;
        if (argument.size() == sizeof address) std::memcpy(&address, argument.data(), sizeof address);
        if (space_.is_address(address)) use(address, 1, stream);
    }
    const bool keeps_accounts = setting("CUDA_STAND_IN_COUNT", "0") != "0";
    launch.variables = function.variables;
    launch.runs_backwards = setting("CUDA_STAND_IN_ORDER", "") == "backwards";
    launch.counts = keeps_accounts || counts.has_value();
    const ptx::Counts issued = function.kernel->run(launch, space_);
    if (counts) *counts += issued;
    if (!keeps_accounts) return;
    Account& account = accounts_[function.kernel->name()];
    ++account.launches;
    account.counts += issued;
}

void Gpu::print_accounts() const {
    for (const auto& [name, account] : accounts_) {
        fmt::print(
            stderr,
            "simulated driver: {}: {} launches, {} warp instructions of PTX, {} in the longest chain\n", name,
            account.launches, account.counts.warp_instructions, account.counts.longest_chain);
    }
}

void Gpu::synchronize(CUstream stream) {
    for (const auto& arrive : std::exchange(streams[stream].arrivals, {})) {
        if (lost == CUDA_SUCCESS) arrive();
    }
    for (auto& entry : memory) {
        if (entry.second.last_used_in == stream) entry.second.last_used_in = nullptr;
    }
}

}  // namespace triptych::stand_in

void stand_in_start_counting() {
    using namespace triptych::stand_in;
    const std::scoped_lock lock(Referee::instance().mutex);
    Gpu::instance().counts = ptx::Counts{};
}

void stand_in_stop_counting(std::uint64_t* warp_instructions, std::uint64_t* longest_chain) {
    using namespace triptych::stand_in;
    const std::scoped_lock lock(Referee::instance().mutex);
    const ptx::Counts counts = std::exchange(Gpu::instance().counts, std::nullopt).value();
    *warp_instructions = counts.warp_instructions;
    *longest_chain = counts.longest_chain;
}
