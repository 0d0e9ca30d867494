// Analyses of a kernel's control flow.
#pragma once

#include <span>

#include "tests/stand_ins/ptx/routine.hpp"

namespace triptych::stand_in::ptx {

/// For each register, whether it is live where a thread waits.
std::vector<bool> registers_kept(const Routine& routine);

/// The basic blocks that a thread went through.
using Trace = std::vector<unsigned>;

/// Counts the instructions that a warp issues. Lanes that part at a branch take their paths one after the
/// other, and reconverge at its immediate post-dominator.
class WarpCounter {
public:
    explicit WarpCounter(const Routine& routine);

    /// The traces of a warp's lanes, from one barrier to the next.
    [[nodiscard]] std::uint64_t count(std::span<const Trace> traces) const;

private:
    using Lane = std::span<const unsigned>;  ///< what is left of its trace
    [[nodiscard]] std::uint64_t count_until(std::vector<Lane*> lanes, std::size_t end) const;

    std::vector<std::size_t> sizes_;
    std::vector<std::size_t> post_dominators_;
};

}  // namespace triptych::stand_in::ptx
