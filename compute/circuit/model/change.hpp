// Edits of a circuit, before or during a run.
#pragma once

#include <optional>
#include <span>

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// A horizontal run of cells of one state, from `start` to the right.
struct Stroke {
    Point start;
    i32 length = 1;
    i8 state = vacant;

    [[nodiscard]] Point last() const { return start + Point{length - 1, 0}; }
    bool operator==(const Stroke&) const = default;
};

/// An edit of a circuit. In a run, its cells are written in every trial before the step is taken.
struct Change {
    u64 step = 0;
    std::vector<Stroke> cells{};        ///< where two overlap, the later one counts
    std::optional<RuleSet> rule_set{};  ///< if given, it replaces the circuit's, as `events` does
    std::optional<std::vector<Event>> events{};
    /// What the same edit writes into the initial cells, if that differs from `cells` because tokens have
    /// moved by `step`.
    std::optional<std::vector<Stroke>> initial_cells{};

    /// Returns this edit as made before the first step.
    [[nodiscard]] Change at_start() const { return {0, initial_cells.value_or(cells), rule_set, events}; }

    /// What a space that covers `box` grows to, so as to hold the events and the cells that are not vacant.
    [[nodiscard]] Box grown(Box box) const;
    void apply_to(Circuit& circuit) const;
};

/// The run-length encoding of a space, row by row.
std::vector<Stroke> strokes_of(const CellSpace& space, bool with_vacant);
/// Writes the strokes into the space, and drops what lies outside it.
void paint(std::span<const Stroke> strokes, CellSpace& space);
/// The cells within `box`, vacant where the space has none.
CellSpace cropped(const CellSpace& space, Box box);

}  // namespace triptych::circuit
