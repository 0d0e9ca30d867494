// The shape of a module's control flow, as code that runs many invocations in lockstep needs it.
#pragma once

#include "compute/language/ir/ssa.hpp"

namespace triptych::language::native {

/// Facts about each block, indexed by its label.
class Regions {
public:
    struct Facts {
        std::size_t position = 0;  ///< in the layout
        /// The blocks from `position` up to this position are reached only through this one, and in the same
        /// iteration of its loops.
        std::size_t end = 0;
        std::optional<Label> loop{};   ///< the header of the innermost loop around it that can repeat
        std::optional<Label> owner{};  ///< the header whose merge or latch it is
        /// For the header of an `if`: the targets of the `break`s and `continue`s that bypass its merge.
        std::vector<Label> escapes{};
    };

    explicit Regions(const Module& module);

    const Facts& operator[](Label label) const { return facts_[label]; }
    [[nodiscard]] bool covers(Label first, Label other) const {
        return facts_[first].position <= facts_[other].position && facts_[other].position < facts_[first].end;
    }
    /// Whether the block heads a loop whose latch can be reached. The loop around an early `return` does not.
    [[nodiscard]] bool repeats(Label label) const { return facts_[label].loop == label; }

private:
    void find_escapes(const Module& module, Label header);

    std::vector<Facts> facts_;
};

/// If-conversion: turns each short, pure `if` whose lanes may disagree into selects.
void convert_small_branches(Module& module);

/// Removes common subexpressions, and moves invariant ones out of their loops.
void share_and_hoist(Module& module, const Regions& regions);

/// Gives each value that is used after its loop a phi node at the loop's merge (loop-closed SSA). That phi
/// node keeps the value for the lanes that leave early.
void close_loops(Module& module, const Regions& regions);

/// Divergence analysis of loop-closed SSA: marks each value that may differ between the lanes that compute
/// it.
std::vector<bool> find_varying_values(const Module& module, const Regions& regions);

}  // namespace triptych::language::native
