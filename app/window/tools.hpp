#pragma once

#include "app/window/actions.hpp"
#include "app/window/panels.hpp"

namespace triptych {

/// What a world adds to the window. It lives while one file is open, through restarts, and is called only
/// while the desk has a player.
class Tools {
public:
    Tools() = default;
    Tools(const Tools&) = delete;
    Tools& operator=(const Tools&) = delete;
    virtual ~Tools() = default;

    /// For the menu that bears the world's title, the keys and the help. Their `perform` finds the tools with
    /// `tools_of`.
    [[nodiscard]] virtual std::span<const Action> actions() const { return {}; }
    /// In the side panel, between the parameters and the view's.
    virtual void draw_sections(UiState& /*desk*/) {}
    /// Panels of its own, which take their room from `area`.
    virtual void draw_beside(UiState& /*desk*/, Area& /*area*/) {}
    /// Once a frame, inside the ImGui window that covers the world, whose last item is the world itself. It
    /// may read input, draw over the world, and change the gesture before the view gets it.
    virtual void update(UiState& /*desk*/, const Area& /*area*/, Gesture& /*gesture*/) {}
    /// Is offered each file that the user opens. Returns whether it was theirs, so that the scene stays.
    virtual bool take_file(UiState& /*desk*/, const std::filesystem::path& /*file*/) { return false; }
    /// How long the window may sleep without input: 0 while something moves, nothing for ever.
    [[nodiscard]] virtual std::optional<double> patience_seconds() const { return std::nullopt; }
    /// Esc. Returns whether there was something to cancel.
    virtual bool back_out(UiState& /*desk*/) { return false; }
    /// The run is about to go back to step 0, with the present parameters.
    virtual void before_reset(UiState& /*desk*/) {}

    /// Whether it takes in changes of that file by itself, so that the scene is not to be read again.
    [[nodiscard]] virtual bool follows(const std::filesystem::path& /*file*/) const { return false; }

    /// How many edits of its own it could undo.
    [[nodiscard]] virtual std::size_t undo_depth() const { return 0; }
    /// Each returns whether there was an edit to take.
    virtual bool undo(UiState& /*desk*/) { return false; }
    virtual bool redo(UiState& /*desk*/) { return false; }

    /// While this holds, the window asks before it closes or opens another scene. These four are called
    /// behind the gallery too.
    [[nodiscard]] virtual bool has_unsaved_work() const { return false; }
    /// Whether it writes the whole scene into an autosave of its own.
    [[nodiscard]] virtual bool keeps_autosave() const { return false; }
    /// Saves what it keeps beside the scene.
    virtual void save_work(UiState& /*desk*/) {}
    /// Returns whether saving the scene is its job. It may ask for a name first, with `choose_file`.
    virtual bool save_scene(UiState& /*desk*/, bool /*asks_for_name*/) { return false; }
    /// The user has chosen not to save. The scene stays all the same if the next one fails to load.
    virtual void discard_work() {}
};

/// All that one world adds to the window.
struct WorldPanels {
    const Schema& schema;
    /// What the mouse does in the world's view, for the help.
    std::string_view mouse_help;
    std::vector<std::shared_ptr<Tools> (*)()> tools;
};

/// Throws std::logic_error unless the open world has tools of that type.
template <typename Kind>
Kind& tools_of(const UiState& ui) {
    for (const std::shared_ptr<Tools>& tools : ui.tools) {
        if (auto* found = dynamic_cast<Kind*>(tools.get())) return *found;
    }
    throw std::logic_error("an action outlived its tools");
}

}  // namespace triptych
