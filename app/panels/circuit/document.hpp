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
    /// Once a frame. Throws if the autosave has failed.
    void update(Player& player, bool has_unsaved_tweaks = false);
    /// `update` has work to come.
    [[nodiscard]] bool is_busy() const {
        return writing_.valid() || (needs_autosave() && autosaved_ != autosave_version());
    }

    [[nodiscard]] const Editor& editor() const { return editor_; }
    /// The step at which an edit would be made.
    [[nodiscard]] u64 step(const Player& player) const;
    /// As it is at that step, with its initial cells.
    [[nodiscard]] std::shared_ptr<const Circuit> circuit(const Player& player) const {
        return editor_.circuit(step(player));
    }
    /// The same with the shown trial's cells.
    [[nodiscard]] Circuit as_seen(const Player& player) const;
    /// Whether the player's frame has all edits so far.
    [[nodiscard]] static bool is_shown(const Player& player);

    /// As `Editor::commit`, at the present step.
    std::size_t commit(Player& player, Change change, bool continues = false);
    /// These go to the step of that edit.
    void undo(Player& player);
    void redo(Player& player);
    /// For a run that starts again: it then has all edits from its first step.
    void move_to_start(Player& player);

    [[nodiscard]] bool is_unsaved() const { return saved_ != version(); }
    /// Where it may be saved without asking.
    [[nodiscard]] const std::optional<std::filesystem::path>& path() const { return path_; }
    [[nodiscard]] std::filesystem::path suggested_path(const Player& player) const;
    /// Returns what `save_circuit` does.
    std::vector<std::filesystem::path> save(Player& player, const std::filesystem::path& path);
    /// Its autosave ends with it, unless it is edited again.
    void discard() { discarded_ = autosave_version(); }

private:
    using Version = std::pair<u64, std::string>;

    /// Parameters count once the circuit has a file of its own; on another scene they are only tried out.
    [[nodiscard]] Version version() const;
    /// The same with the keyframes, which an autosave keeps too.
    [[nodiscard]] Version autosave_version() const;
    [[nodiscard]] bool needs_autosave() const { return is_unsaved() || has_unsaved_tweaks_; }

    void publish(Player& player);
    void return_to(Player& player, u64 step);
    void autosave();

    Editor editor_;
    yaml::SharedNode space_;                 // the scene's, which tells one opening from another
    std::shared_ptr<const Circuit> loaded_;  // the player's, which tells a restart
    bool names_files_ = true;
    std::optional<std::filesystem::path> path_;
    std::filesystem::path recovered_from_;
    Scene present_;  // the player's, at the last update
    bool has_unsaved_tweaks_ = false;
    std::optional<Version> saved_;
    std::optional<Version> autosaved_;
    std::optional<Version> discarded_;
    std::optional<Autosave> autosave_;  // always there; it is named anew with the circuit
    Stopwatch since_autosave_;
    std::future<void> writing_;
};

}  // namespace triptych::circuit
