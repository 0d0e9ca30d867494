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
    /// With the edits up to `step`; with all of them by default.
    [[nodiscard]] std::shared_ptr<const Circuit> circuit(u64 step = UINT64_MAX) const;
    /// The value of the scene's `edits`.
    [[nodiscard]] yaml::SharedNode node() const;
    /// Names the present list of edits. Undo and redo bring earlier numbers back.
    [[nodiscard]] u64 version() const { return version_; }

    /// Edits at later steps stay, but for their rules or events if this has its own; returns how many lose
    /// some. If it `continues` the last one, as a slider's drag does, the two are undone together. Throws
    /// InputError, and changes nothing, if a limit is passed.
    std::size_t commit(Change change, bool continues = false);
    [[nodiscard]] std::size_t undo_depth() const { return undone_by_.size(); }
    [[nodiscard]] bool can_undo() const { return !undone_by_.empty(); }
    [[nodiscard]] bool can_redo() const { return !redone_by_.empty(); }
    /// These return the step at which that edit was made.
    u64 undo();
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

    /// Returns the revision that leads back.
    Revision revise(Revision revision);

    std::shared_ptr<const Circuit> base_;
    std::vector<CircuitEdit> edits_;
    std::vector<Revision> undone_by_;
    std::vector<Revision> redone_by_;
    u64 version_ = 0;
    u64 versions_ = 0;
    mutable std::map<std::size_t, std::shared_ptr<const Circuit>> made_;  // a few, by their number of edits
};

}  // namespace triptych::circuit
