// The compiled form of a circuit, which every engine runs on.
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

/// A circuit reduced to the cells that can change and the sites where a rule can match.
///
/// A trial's state is one byte for each slot. Each cell that can be written has a slot of its own, and all
/// other cells of one state share one.
struct CompiledCircuit {
    /// `extra_states` are states that trials may start with instead of the space's own.
    explicit CompiledCircuit(Circuit source, std::span<const CellState> extra_states = {});

    /// The threshold of each rule's Bernoulli draw. The trial's number counts only if `varies_by_trial`.
    [[nodiscard]] std::vector<u64> thresholds(const Dynamics& dynamics, u64 trial) const;
    [[nodiscard]] bool converts_at(const Dynamics& dynamics, u64 step) const {
        return !convertible.empty() && dynamics.conversion_interval != 0 &&
               step % dynamics.conversion_interval == 0;
    }
    /// Writes out the whole space of one trial.
    void expand(std::span<const i8> slots, std::span<i8> cells) const;
    /// Takes over the probabilities of `other`, and returns true, if its rules and events differ in no more.
    bool update_probabilities(const Circuit& other);
    [[nodiscard]] bool may_hold(u32 cell, i8 state) const;

    Circuit circuit;

    std::vector<u32> slot_of;  ///< the slot of each cell of the space
    std::vector<i8> initial;   ///< the initial state of each slot
    Lists<i8> states;          ///< the states that each slot may take
    Lists<u32> watchers;       ///< the sites whose matches depend on each slot

    std::vector<Site> sites;
    std::vector<u32> site_rules;  ///< the rules of its bank that may match at each site
    std::vector<SelfConflict> self_conflicts;
    std::vector<u32> accepts;    ///< the match tables, of BANK_TABLE_WORDS for each bank
    bool tests_corners = false;  ///< whether any rule that may match tests a corner
    std::vector<Writes> writes;  ///< for each rule

    std::vector<i8> converted;      ///< what a conversion makes of each state, by its byte
    std::vector<u32> convertible;   ///< the slots that a conversion may change
    std::vector<Trigger> triggers;  ///< for each event
    /// The slot that holds RUNNING or STOPPED. It belongs to no cell, and is OUTSIDE if no event stops a
    /// trial.
    u32 stop_slot = OUTSIDE;
    bool varies_by_trial = false;  ///< some rule's probability depends on the trial's number
};

/// The threshold with which `bernoulli` is true with that probability.
u64 threshold_of(double probability);

}  // namespace triptych::circuit
