#pragma once

#include <optional>
#include <span>

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// Cells of one state, from `start` to the right.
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
    std::vector<Stroke> cells{};        ///< the later of two counts
    std::optional<RuleSet> rule_set{};  ///< in place of the old
    std::optional<std::vector<Event>> events{};
    /// Tokens have wandered off their initial cells by `step`. Where that matters, these are what the same
    /// edit writes among those.
    std::optional<std::vector<Stroke>> initial_cells{};

    /// The same edit, made before the first step.
    [[nodiscard]] Change at_start() const { return {0, initial_cells.value_or(cells), rule_set, events}; }

    /// What a space that covers `box` grows to, so as to hold the events and the cells that are not vacant.
    [[nodiscard]] Box grown(Box box) const;
    void apply_to(Circuit& circuit) const;
};

/// Row by row.
std::vector<Stroke> strokes_of(const CellSpace& space, bool with_vacant);
/// What lies outside the space is dropped.
void paint(std::span<const Stroke> strokes, CellSpace& space);
/// The cells within `box`, vacant where the space has none.
CellSpace cropped(const CellSpace& space, Box box);

}  // namespace triptych::circuit
