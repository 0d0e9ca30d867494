#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

/// Whether a change to it is one to undo, and to keep in a preset or through a reload. The camera and what a
/// world's own editors hold are not.
bool is_tweakable(const Parameter& parameter);

/// The user's changes of parameters, for undo and redo. A world's editor has a history of its own; its
/// `depth`, the number of edits that it could undo, puts the two in one order.
class Tweaks {
public:
    void set_depth(std::size_t depth) { depth_ = depth; }
    /// Until the next call, changes of the same keys are one, as those of a dragged slider are.
    void end_gesture() { is_open_ = false; }
    /// `before` is the scene that the edits were made to.
    void note(const Scene& before, const std::vector<Edit>& edits, std::uint64_t step);
    /// For a run that starts again with all of them made.
    void move_to_start();

    struct Revision {
        std::vector<Edit> edits;
        std::uint64_t step = 0;  ///< at which the tweak was made
    };

    /// Each returns the edits to make, or none if it is not a tweak's turn.
    Revision undo();
    Revision redo();

private:
    struct Tweak {
        std::vector<Edit> before;
        std::vector<Edit> after;
        std::size_t depth = 0;
        std::uint64_t step = 0;
    };

    std::vector<Tweak> done_;
    std::vector<Tweak> undone_;
    std::size_t depth_ = 0;
    bool is_open_ = false;
};

}  // namespace triptych
