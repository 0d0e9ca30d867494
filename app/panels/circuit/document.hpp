// The open circuit's edits, file and autosave.
#pragma once

#include <future>

#include "app/session/autosave.hpp"
#include "app/session/player.hpp"
#include "compute/circuit/sim/editing/editor.hpp"

namespace triptych::circuit {

/// The circuit that a player runs, as something to edit and save. It keeps the player's scene and an autosave
/// in step with its edits. The player must have a frame.
class Document {
public:
    explicit Document(const Player& player);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document();

    /// False once the player runs another opening of a file. A restart is still the same.
    [[nodiscard]] bool belongs_to(const Player& player) const;
    /// Call once a frame. Throws if the autosave has failed.
    void update(Player& player, bool has_unsaved_tweaks = false);
    /// Whether an autosave is due or being written, so that `update` must be called again.
    [[nodiscard]] bool is_busy() const {
        return writing_.valid() || (needs_autosave() && autosaved_ != autosave_version());
    }

    [[nodiscard]] const Editor& editor() const { return editor_; }
    /// The step at which an edit would be made.
    [[nodiscard]] u64 step(const Player& player) const;
    /// The circuit with the edits up to the present step, and with its initial cells.
    [[nodiscard]] std::shared_ptr<const Circuit> circuit(const Player& player) const {
        return editor_.circuit(step(player));
    }
    /// The circuit with the edits up to the present step, and with the shown trial's cells.
    [[nodiscard]] Circuit as_seen(const Player& player) const;
    /// Whether the player's frame has all edits so far.
    [[nodiscard]] static bool is_shown(const Player& player);

    /// Makes an edit at the present step. Returns how many later changes it overrules.
    std::size_t commit(Player& player, Change change, bool continues = false);
    /// Undoes the last edit, and goes back to its step.
    void undo(Player& player);
    /// Redoes an edit, and goes to its step.
    void redo(Player& player);
    /// Moves all edits to step 0, for a run that starts again.
    void move_to_start(Player& player);

    [[nodiscard]] bool is_unsaved() const { return saved_ != version(); }
    /// Where the circuit may be saved without asking.
    [[nodiscard]] const std::optional<std::filesystem::path>& path() const { return path_; }
    [[nodiscard]] std::filesystem::path suggested_path(const Player& player) const;
    /// Returns the names under which files that had been edited by hand are kept.
    std::vector<std::filesystem::path> save(Player& player, const std::filesystem::path& path);
    /// Lets the autosave be removed with the document, unless the circuit is edited again.
    void discard() { discarded_ = autosave_version(); }

private:
    using Version = std::pair<u64, std::string>;

    /// What a save would write, for comparison. Parameters count once the circuit has a file of its own; on
    /// another scene they are only tried out.
    [[nodiscard]] Version version() const;
    /// What an autosave would write, for comparison. It has the keyframes too.
    [[nodiscard]] Version autosave_version() const;
    [[nodiscard]] bool needs_autosave() const { return is_unsaved() || has_unsaved_tweaks_; }

    /// Hands the edits to the player's scene.
    void publish(Player& player);
    void return_to(Player& player, u64 step);
    void autosave();

    Editor editor_;
    yaml::SharedNode space_;  // the scene's `space`, which tells one opening of a file from another
    std::shared_ptr<const Circuit> loaded_;  // the player's circuit, which changes at a restart
    bool names_files_ = true;
    std::optional<std::filesystem::path> path_;
    std::filesystem::path recovered_from_;
    Scene present_;  // the player's parameters at the last update
    bool has_unsaved_tweaks_ = false;
    std::optional<Version> saved_;
    std::optional<Version> autosaved_;
    std::optional<Version> discarded_;
    std::optional<Autosave> autosave_;  // always there; it is named anew with the circuit
    Stopwatch since_autosave_;
    std::future<void> writing_;
};

}  // namespace triptych::circuit
