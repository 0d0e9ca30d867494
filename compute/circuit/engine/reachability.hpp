// Reachability analysis: which states each cell can ever take, and which rules can ever match there.
#pragma once

#include <bit>
#include <span>

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// Where neighbour i of a Site lies in a Pattern: the cross first, then the corners.
constexpr std::array<std::size_t, 9> pattern_index{4, 1, 3, 5, 7, 0, 2, 6, 8};
constexpr u32 no_cell = UINT32_MAX;

/// The cells around `cell` in a Site's order; `no_cell` outside the space.
std::array<u32, 9> neighbours_of(const CellSpace& space, u32 cell);

template <typename Visit>
void for_each_bit(u32 word, Visit visit) {
    for (; word != 0; word &= word - 1) visit(static_cast<u32>(std::countr_zero(word)));
}

/// For each bank of rules, neighbour and state, the rules that accept that state there. A rule that writes
/// nothing can neither change a cell nor hinder another rule, and accepts none.
std::vector<u32> accept_tables(const std::vector<Rule>& rules);

/// The circuit without the events that only watch. Reachability takes every event to write its state, so one
/// of those would make its own cell look reachable.
Circuit without_watching_events(Circuit circuit);

/// The states that each cell may take, whatever the random numbers are, and from those the rules that may
/// match at it. Both are over-approximations.
class Reachability {
public:
    /// `accepts` and `converted` are the CompiledCircuit's tables. They and the circuit must outlive this.
    Reachability(const Circuit& circuit, const std::vector<u32>& accepts, const std::vector<i8>& converted,
                 std::span<const CellState> extra_states);

    /// The rules of `bank` that may match at the cell with these neighbours.
    [[nodiscard]] u32 rules_at(const std::array<u32, 9>& neighbours, u32 bank) const;
    /// Whether a rule, event or conversion may write the cell, if only with the state that it has.
    [[nodiscard]] bool is_written(u32 cell) const { return written_[cell]; }

    template <typename Visit>
    void for_each_state(u32 cell, Visit visit) const {
        if (cell == no_cell) return visit(vacant);
        for (std::size_t byte = 0; byte < stride_; ++byte) {
            for_each_bit(sets_[cell * stride_ + byte], [&](u32 bit) { visit(palette_[byte * 8 + bit]); });
        }
    }

private:
    /// Adds a state to the cell's set, and queues the cells whose matches that may change.
    void allow(u32 cell, i8 state);
    void follow_rules(u32 cell);

    const Circuit& circuit_;
    const std::vector<u32>& accepts_;
    const std::vector<i8>& converted_;
    std::vector<i8> palette_;  // the states that occur
    std::array<u8, 256> palette_index_{};
    std::size_t stride_ = 0;
    std::vector<u8> sets_;  // `stride_` bytes a cell, a bit for each state of the palette
    std::vector<bool> written_;
    std::vector<bool> is_queued_;
    std::vector<u32> worklist_;
};

}  // namespace triptych::circuit
