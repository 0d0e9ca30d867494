// The studio's list of edits, with undo and redo.
#pragma once

#include "compute/circuit/sim/edits.hpp"

namespace triptych::circuit {

/// A circuit and its edits in the order of their steps, with unlimited undo and redo.
class Editor {
public:
    /// The `given` edits cannot be undone.
    Editor(std::shared_ptr<const Circuit> base, std::vector<CircuitEdit> given);

    [[nodiscard]] const std::shared_ptr<const Circuit>& base() const { return base_; }
    [[nodiscard]] const std::vector<CircuitEdit>& edits() const { return edits_; }
    /// The circuit with the edits up to `step`; with all of them by default.
    [[nodiscard]] std::shared_ptr<const Circuit> circuit(u64 step = UINT64_MAX) const;
    /// The value of the scene's `edits`.
    [[nodiscard]] yaml::SharedNode node() const;
    /// A number that identifies the present list of edits. Undo and redo bring earlier numbers back.
    [[nodiscard]] u64 version() const { return version_; }

    /// Adds an edit. Edits at later steps stay, but lose their rules or events if this one has its own;
    /// returns how many do. If it `continues` the last one, as a slider's drag does, the two are undone
    /// together. Throws InputError, and changes nothing, if a limit is passed.
    std::size_t commit(Change change, bool continues = false);
    [[nodiscard]] std::size_t undo_depth() const { return undo_stack_.size(); }
    [[nodiscard]] bool can_undo() const { return !undo_stack_.empty(); }
    [[nodiscard]] bool can_redo() const { return !redo_stack_.empty(); }
    /// Undoes the last edit, and returns the step at which it was made.
    u64 undo();
    /// Redoes the last undone edit, and returns the step at which it was made.
    u64 redo();
    /// Moves every edit to step 0, those that are undone too.
    void move_to_start();

private:
    /// Another list of edits: the first `kept` of the present one, and then `tail`.
    struct Revision {
        std::size_t kept = 0;
        std::vector<CircuitEdit> tail;
        u64 version = 0;
    };

    /// Applies a revision, and returns the one that leads back.
    Revision revise(Revision revision);

    std::shared_ptr<const Circuit> base_;
    std::vector<CircuitEdit> edits_;
    std::vector<Revision> undo_stack_;
    std::vector<Revision> redo_stack_;
    u64 version_ = 0;
    u64 versions_ = 0;
    mutable std::map<std::size_t, std::shared_ptr<const Circuit>>
        cache_;  // a few circuits, by their number of edits
};

}  // namespace triptych::circuit
