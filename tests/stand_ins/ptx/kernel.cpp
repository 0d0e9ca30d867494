#include "tests/stand_ins/ptx/kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "tests/stand_ins/ptx/translator.hpp"

namespace triptych::stand_in::ptx {
namespace {

void report_fault(const PtxThread* thread, int line, const char* cause) {
    stop(fmt::format("{}, in thread {} of block {} of {}, at PTX line {}", cause, thread->index,
                     thread->block, thread->kernel, line));
}

void add_to_trace(void* trace, unsigned block) {
    static_cast<Trace*>(trace)->push_back(block);
}

/// Lets the lanes go on that wait with `first`, if all that it names are there or have exited.
bool exchange(std::span<PtxThread> warp, const PtxThread& first) {
    unsigned present = 0;
    for (unsigned lane = 0; lane < warp.size(); ++lane) {
        const PtxThread& thread = warp[lane];
        const bool is_named = (first.lanes >> lane & 1) != 0;
        if (thread.state == PTX_AT_WARP_OPERATION && thread.lanes == first.lanes &&
            (is_named || (first.lanes == 0 && thread.resume == first.resume)))
            present |= 1U << lane;
        else if (is_named && thread.state != PTX_EXITED)
            return false;
    }
    for (unsigned lane = 0; lane < warp.size(); ++lane) {
        if ((present >> lane & 1) == 0) continue;
        PtxThread& thread = warp[lane];
        std::memset(thread.received, static_cast<int>(garbage), sizeof thread.received);
        for (unsigned other = 0; other < warp.size(); ++other) {
            if ((present >> other & 1) != 0) thread.received[other] = warp[other].offered;
        }
        thread.lanes = present;
        thread.state = PTX_READY;
    }
    return present != 0;
}

}  // namespace

/// Runs the blocks of one launch.
class Kernel::Scheduler {
public:
    Scheduler(const Kernel& kernel, Entry entry, const Launch& launch, std::span<PtxRegion> regions)
        : kernel_(kernel), entry_(entry), launch_(launch), regions_(regions) {
        for (std::size_t i = 0; const Term& parameter : kernel.parameters())
            std::memcpy(&parameters_[parameter.offset], launch.arguments.at(i++).data(), parameter.bytes);
        regions[PTX_PARAMETERS] = {parameters_.data(), parameters_.size()};
        regions[PTX_SHARED] = {shared_.data(), shared_.size()};
        regions[PTX_MODULE] = {launch.variables.data(), launch.variables.size()};
        for (unsigned index = 0; index < launch.block_size; ++index) {
            PtxThread& thread = threads_[index];
            thread.regions = regions.data();
            thread.region_count = regions.size();
            thread.index = index;
            thread.block_size = launch.block_size;
            thread.blocks = launch.blocks;
            thread.kept = kept_.data() + index * kernel.kept_count_;
            thread.trace = &traces_[index % PTX_WARP_SIZE];
            thread.visit = add_to_trace;
            thread.kernel = kernel.name_.c_str();
            thread.fail = report_fault;
        }
    }

    Counts run() {
        for (std::size_t i = 0; i < launch_.blocks; ++i)
            run_block(static_cast<unsigned>(in_order(i, launch_.blocks)));
        return counts_;
    }

private:
    [[nodiscard]] std::size_t in_order(std::size_t i, std::size_t count) const {
        return launch_.runs_backwards ? count - 1 - i : i;
    }
    [[nodiscard]] std::size_t bytes_of(std::size_t region) const {
        return kernel_.routine_.region_bytes.at(region);
    }

    void run_block(unsigned block) {
        std::ranges::fill(shared_, garbage);
        std::ranges::fill(local_, garbage);
        for (PtxThread& thread : threads_) {
            thread.block = block;
            thread.state = PTX_READY;
            thread.resume = 0;
        }
        const std::size_t warps = (threads_.size() + PTX_WARP_SIZE - 1) / PTX_WARP_SIZE;
        std::uint64_t chain = 0;
        do {
            std::uint64_t slowest = 0;
            for (std::size_t i = 0; i < warps; ++i) {
                const std::span rest = std::span(threads_).subspan(in_order(i, warps) * PTX_WARP_SIZE);
                const std::uint64_t issued =
                    run_warp(rest.first(std::min<std::size_t>(rest.size(), PTX_WARP_SIZE)));
                counts_.warp_instructions += issued;
                slowest = std::max(slowest, issued);
            }
            chain += slowest;
        } while (pass_barrier());
        counts_.longest_chain = std::max(counts_.longest_chain, chain);
    }

    /// Up to the next barrier. Returns the instructions that it issued.
    std::uint64_t run_warp(std::span<PtxThread> warp) {
        const auto waits = [](const PtxThread& thread) { return thread.state == PTX_AT_WARP_OPERATION; };
        while (true) {
            for (std::size_t i = 0; i < warp.size(); ++i) {
                PtxThread& thread = warp[in_order(i, warp.size())];
                if (thread.state != PTX_READY) continue;
                regions_[PTX_LOCAL] = {local_.data() + thread.index * local_stride_, local_bytes_};
                thread.state = entry_(&thread);
            }
            if (std::ranges::none_of(warp, waits)) break;
            if (std::ranges::none_of(
                    warp, [&](const PtxThread& first) { return waits(first) && exchange(warp, first); }))
                stop(fmt::format("a warp operation of {} waits for lanes that never come", kernel_.name_));
        }
        if (!launch_.counts) return 0;
        const std::uint64_t issued = kernel_.counter_.count(traces_);
        for (Trace& trace : traces_) trace.clear();
        return issued;
    }

    /// False if all threads have exited. As in OpenCL, either all reach the same barrier or none does.
    bool pass_barrier() {
        const PtxThread& first = threads_[0];
        unsigned votes = 0;
        for (const PtxThread& thread : threads_) {
            if (thread.state != first.state ||
                (first.state == PTX_AT_BARRIER && thread.resume != first.resume)) {
                stop(fmt::format("threads 0 and {} of block {} of {} reach unequal barriers", thread.index,
                                 thread.block, kernel_.name_));
            }
            votes += static_cast<unsigned>(thread.offered);
        }
        if (first.state == PTX_EXITED) return false;
        for (PtxThread& thread : threads_) {
            thread.votes = votes;
            thread.state = PTX_READY;
        }
        return true;
    }

    const Kernel& kernel_;
    Entry entry_;
    const Launch& launch_;
    std::span<PtxRegion> regions_;
    std::size_t local_bytes_ = bytes_of(PTX_LOCAL);
    std::size_t local_stride_ = (local_bytes_ + 15) / 16 * 16;
    std::vector<std::byte> parameters_{bytes_of(PTX_PARAMETERS)};
    std::vector<std::byte> shared_{bytes_of(PTX_SHARED)};
    std::vector<std::byte> local_{local_stride_ * launch_.block_size};
    std::vector<std::uint64_t> kept_ = std::vector<std::uint64_t>(kernel_.kept_count_ * launch_.block_size);
    std::vector<PtxThread> threads_{launch_.block_size};
    std::array<Trace, PTX_WARP_SIZE> traces_;
    Counts counts_;
};

Kernel::Kernel(const Module& module, const std::string& name)
    : name_(name),
      routine_(module, module.functions.at(name)),
      kept_count_(static_cast<std::size_t>(std::count(kept_.begin(), kept_.end(), true))) {}

Counts Kernel::run(const Launch& launch, Memory& memory) {
    Entry& entry = entries_[launch.counts ? 1 : 0];
    if (entry == nullptr) entry = compile_c(translate(routine_, kept_, launch.counts));
    return Scheduler(*this, entry, launch, memory.regions()).run();
}

}  // namespace triptych::stand_in::ptx
