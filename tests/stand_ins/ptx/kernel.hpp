#pragma once

#include <array>

#include "tests/stand_ins/ptx/c_compiler.hpp"
#include "tests/stand_ins/ptx/flow.hpp"
#include "tests/stand_ins/ptx/memory.hpp"

namespace triptych::stand_in::ptx {

struct Launch {
    unsigned blocks = 1;
    unsigned block_size = 1;
    std::vector<std::span<const std::byte>> arguments{};
    std::span<std::byte> variables{};  ///< of the module
    bool runs_backwards = false;       ///< from the last block and thread to the first
    bool counts = false;
};

/// PTX instructions, of which a warp issues each once for all lanes that are on its path.
struct Counts {
    std::uint64_t warp_instructions = 0;
    /// What the slowest block issues one after another: between barriers, those of its slowest warp.
    std::uint64_t longest_chain = 0;

    /// Adds the counts of a later launch.
    void operator+=(const Counts& other) {
        warp_instructions += other.warp_instructions;
        longest_chain += other.longest_chain;
    }
};

/// A kernel that runs on the processor. Blocks run one after another, and so do a block's threads from one
/// barrier or warp operation to the next, so a thread that spins until another acts never ends.
class Kernel {
public:
    Kernel(const Module& module, const std::string& name);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::vector<Term>& parameters() const { return routine_.parameters; }

    /// The first launch translates it. A fault of the kernel ends the process.
    Counts run(const Launch& launch, Memory& memory);

private:
    class Scheduler;

    std::string name_;
    Routine routine_;
    std::vector<bool> kept_ = registers_kept(routine_);
    std::size_t kept_count_;
    WarpCounter counter_{routine_};
    std::array<Entry, 2> entries_{};  // without and with traces
};

}  // namespace triptych::stand_in::ptx
