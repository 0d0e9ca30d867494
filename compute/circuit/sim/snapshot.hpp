// What a frame of a circuit run tells the view and the panels.
#pragma once

#include <variant>

#include "compute/circuit/model/model.hpp"
#include "compute/run/simulation.hpp"

namespace triptych::circuit {

constexpr u32 max_sheet = 256;
/// The steps that the activity overlay looks ahead.
constexpr u32 activity_steps = 128;
/// The levels of the overlay of unreachable wire: a cell that a rule needs beside a token's way, and one that
/// serves nothing.
constexpr i8 supporting_level = 64;
constexpr i8 dead_level = 127;

/// What the second byte of each cell in a frame's buffer means.
enum class Overlay : std::uint8_t { none, occupancy, activity, unreachable };

/// Whether cells are drawn joined into wires, or as plain squares.
enum class Style : std::uint8_t { wires, cells };

/// The grid in which `view.sheet` shows trials side by side. The first tile is in the space's own
/// coordinates.
struct TrialGrid {
    static constexpr i32 gap = 3;

    TrialGrid(Box of_space, u32 wanted);

    [[nodiscard]] Box tile(u32 index) const;
    [[nodiscard]] Box bounds() const;
    [[nodiscard]] std::optional<u32> tile_at(Point point) const;

    Box space;
    u32 count;  ///< the trials shown: fewer than wanted if those would have too many cells
    u32 columns;
};

/// How often each event and rule has fired, over all trials.
struct Totals {
    std::vector<u64> events;  ///< only the first few events are counted
    std::vector<u64> rules;

    /// These totals, assigned to the same events and rules in another version of their circuit.
    [[nodiscard]] Totals carried(const Circuit& from, const Circuit& to) const;
};

/// A frame's details. Its buffer has the sheet's cells, and then their levels if there is an overlay.
struct Snapshot {
    std::shared_ptr<const Circuit> loaded;   ///< the circuit before any edit
    std::shared_ptr<const Circuit> circuit;  ///< the circuit with the edits up to the frame's step
    yaml::SharedNode edits;                  ///< the scene's `edits` when the frame was painted
    Trials trials;
    Dynamics dynamics;
    u32 shown_trial = 0;
    TrialGrid sheet;
    Overlay overlay = Overlay::none;
    u32 tokens = 0;
    bool has_stopped = false;  ///< an event has stopped the shown trial
    Totals totals{};
    std::optional<u64> checkpoint_step{};
    std::optional<u32> trial_at_goal{};  ///< the trial that met the last goal, if that was at this step
};

/// What a run may go on until: an event fires, or a cell of the shown trial takes a state.
struct Goal {
    struct Firing {
        std::string name;
        bool in_any_trial = false;
    };
    struct CellTakesState {
        Point cell;
        i8 state = token;
    };

    std::variant<Firing, CellTakesState> what;
    u32 shown_trial = 0;
};

std::string state_name(i8 state);

}  // namespace triptych::circuit
