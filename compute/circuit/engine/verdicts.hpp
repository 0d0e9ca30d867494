// Explains a step to the user: which rules match at a cell, and why each match fires or does not.
#pragma once

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// What becomes of a match in a step.
struct Verdict {
    enum class Outcome : u8 {
        fires,
        writes_nothing,
        loses_draw,              ///< it lost its draw, of global_probability times the rule's probability
        self_conflict,           ///< the rival is a match of the same rule, and both are dropped
        conflicts_with_earlier,  ///< the rival is applied earlier, and writes one of the same cells
    };
    struct Match {
        u32 rule = 0;  ///< an index into the rules
        Point centre;
    };

    Match match;
    Outcome outcome = Outcome::fires;
    Match rival{};  ///< the conflicting match that kept this one from firing, if any
};

/// One step of one trial.
struct TrialStep {
    const CellSpace& cells;  ///< the space at the start of the step
    const std::vector<Rule>& rules;
    double global_probability = 1;
    u64 seed = 1;
    u64 trial = 0;
    u64 step = 0;
};

/// The verdicts on the matches that are centred on `cell` or would write it, with the random numbers that the
/// engines draw.
std::vector<Verdict> verdicts_at(const TrialStep& step, Point cell);

}  // namespace triptych::circuit
