// Undo and redo for tweaks, which are the user's changes of a scene's parameters.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

/// Whether changes of the parameter can be undone, and are kept in a preset and through a reload. That is not
/// so for the camera, or for what a world's own editors hold.
bool is_tweakable(const Parameter& parameter);

/// The history of tweaks. A world's editor has a history of its own. Its depth, which is the number of edits
/// that it could undo, puts the two histories in one order.
class Tweaks {
public:
    void set_editor_depth(std::size_t depth) { editor_depth_ = depth; }
    /// Until the next call, changes of the same keys are one, as those of a dragged slider are.
    void end_gesture() { is_in_gesture_ = false; }
    /// Records edits that were made to the scene `before`, at `step`.
    void note(const Scene& before, const std::vector<Edit>& edits, std::uint64_t step);
    /// Dates every tweak to step 0, for a run that starts again with all of them made.
    void move_to_start();

    struct Revision {
        std::vector<Edit> edits;
        std::uint64_t step = 0;  ///< at which the tweak was made
    };

    /// The edits that undo the last tweak. They are empty if there is none, or the editor has a later edit.
    Revision undo();
    /// The edits that redo a tweak. They are empty if there is none, or the editor's redo comes first.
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
    std::size_t editor_depth_ = 0;
    bool is_in_gesture_ = false;
};

}  // namespace triptych
