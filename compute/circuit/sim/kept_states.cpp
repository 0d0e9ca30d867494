#include "compute/circuit/sim/kept_states.hpp"

#include <cmath>

namespace triptych::circuit {
namespace {

constexpr std::size_t max_states = 1000;

/// Estimates the memory of the tables that grow with the circuit.
std::size_t bytes_of(const CompiledCircuit& compiled) {
    return compiled.slot_of.size() * (sizeof(u32) + 1) +
           compiled.sites.size() * (sizeof(Site) + sizeof(u32)) + compiled.initial.size() * 12 +
           (compiled.watchers.items.size() + compiled.accepts.size()) * sizeof(u32) +
           compiled.self_conflicts.size() * sizeof(SelfConflict) + compiled.writes.size() * sizeof(Rule) +
           compiled.triggers.size() * (sizeof(Event) + sizeof(Trigger));
}

}  // namespace

KeptStates::KeptStates(KeptState first, std::size_t max_bytes) : max_bytes_(max_bytes) {
    states_.push_back(std::move(first));
}

void KeptStates::add(KeptState state) {
    const auto order = [](const KeptState& other) { return std::pair(other.step, other.edits); };
    const auto now = static_cast<double>(state.step);
    const auto position = std::ranges::lower_bound(states_, order(state), {}, order);
    if (position != states_.end() && order(*position) == order(state)) return;
    states_.insert(position, std::move(state));

    while (states_.size() > max_states || bytes() > max_bytes_) {
        // Drop the state that leaves the smallest gap, relative to its distance from the present.
        std::size_t chosen = 0;
        double smallest = INFINITY;
        for (std::size_t i = 1; i < states_.size(); ++i) {
            const auto step = static_cast<double>(states_[i].step);
            const double end = i + 1 < states_.size() ? static_cast<double>(states_[i + 1].step) : 2 * step;
            const double loss = (end - static_cast<double>(states_[i - 1].step)) / (1 + std::abs(step - now));
            if (!states_[i].is_pinned && loss < smallest) std::tie(chosen, smallest) = std::pair(i, loss);
        }
        if (chosen == 0) return;
        states_.erase(states_.begin() + static_cast<std::ptrdiff_t>(chosen));
    }
}

void KeptStates::keep_up_to(u64 step, std::size_t edits) {
    std::erase_if(states_, [&](const KeptState& other) { return other.step > step || other.edits > edits; });
}

const KeptState& KeptStates::before(u64 step) const {
    return *std::prev(std::ranges::upper_bound(states_, step, {}, &KeptState::step));
}

std::size_t KeptStates::bytes() const {
    std::size_t sum = 0;
    for (std::size_t i = 1; i < states_.size(); ++i) {
        sum += states_[i].slots.size() + states_[i].totals.rules.size() * sizeof(u64);
        if (states_[i].compiled != states_[i - 1].compiled) sum += bytes_of(*states_[i].compiled);
    }
    return sum;
}

}  // namespace triptych::circuit
