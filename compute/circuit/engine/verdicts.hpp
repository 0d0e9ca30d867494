#pragma once

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// What becomes of a match in a step.
struct Verdict {
    enum class Fate : u8 {
        fires,
        writes_nothing,
        fails_gate,  ///< global_probability times the rule's probability
        clashes,     ///< the rival is a match of the same rule, and both are dropped
        comes_late,  ///< the rival has its turn earlier, and writes a cell that this would
    };
    struct Match {
        u32 rule = 0;  ///< its index
        Point centre;
    };

    Match match;
    Fate fate = Fate::fires;
    Match rival{};
};

/// One step of one trial.
struct Moment {
    const CellSpace& cells;  ///< at its start
    const std::vector<Rule>& rules;
    double global_probability = 1;
    u64 seed = 1;
    u64 trial = 0;
    u64 step = 0;
};

/// On the matches that are centred on `cell` or would write it, with the random numbers that the engines
/// draw.
std::vector<Verdict> verdicts_at(const Moment& moment, Point cell);

}  // namespace triptych::circuit
