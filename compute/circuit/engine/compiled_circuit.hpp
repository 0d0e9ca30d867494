#pragma once

#include <span>

#include "compute/circuit/engine/tables.h"
#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// Many short lists in one array: list i is items[starts[i]] .. items[starts[i + 1] - 1].
template <typename Item>
struct Lists {
    std::vector<u32> starts{0};
    std::vector<Item> items;

    std::span<const Item> operator[](std::size_t list) const {
        return std::span(items).subspan(starts[list], starts[list + 1] - starts[list]);
    }
    void end_list() { starts.push_back(static_cast<u32>(items.size())); }
};

/// A circuit reduced to what can change and what can fire; every engine runs on this.
///
/// A trial's state is one byte for each slot. Each cell that can be written has a slot of its own, and all
/// other cells of one state share one.
struct CompiledCircuit {
    /// Trials may `also` start with these states, in place of the space's.
    explicit CompiledCircuit(Circuit source, std::span<const CellState> also = {});

    /// Each rule's gate. The trial's number counts only if `varies_by_trial`.
    [[nodiscard]] std::vector<u64> thresholds(const Dynamics& dynamics, u64 trial) const;
    [[nodiscard]] bool converts_at(const Dynamics& dynamics, u64 step) const {
        return !convertible.empty() && dynamics.conversion_interval != 0 &&
               step % dynamics.conversion_interval == 0;
    }
    /// Writes out the whole space of one trial.
    void expand(std::span<const i8> slots, std::span<i8> cells) const;
    /// Takes over the probabilities of `other`, and returns true, if its rules and events differ in no more.
    bool retune(const Circuit& other);
    [[nodiscard]] bool may_hold(u32 cell, i8 state) const;

    Circuit circuit;

    std::vector<u32> slot_of;  ///< for each cell of the space
    std::vector<i8> initial;   ///< for each slot
    Lists<i8> states;          ///< that each slot may take
    Lists<u32> watchers;       ///< the sites whose matches depend on each slot

    std::vector<Site> sites;
    std::vector<u32> site_rules;  ///< the rules of its bank that may match at each site
    std::vector<Twin> twins;
    std::vector<u32> accepts;    ///< BANK_TABLE_WORDS for each bank
    bool tests_corners = false;  ///< whether any rule that may match does
    std::vector<Writes> writes;  ///< for each rule

    std::vector<i8> converted;      ///< what a conversion makes of each state, by its byte
    std::vector<u32> convertible;   ///< the slots that it may change
    std::vector<Trigger> triggers;  ///< for each event
    u32 stop_slot = OUTSIDE;  ///< RUNNING or STOPPED; it is no cell, and OUTSIDE if no event stops a trial
    bool varies_by_trial = false;
};

u64 threshold_of(double probability);

}  // namespace triptych::circuit
