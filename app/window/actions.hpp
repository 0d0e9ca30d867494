// The commands that the menus, the keys and the buttons perform.
#pragma once

#include <SDL.h>

#include <span>

#include "app/window/files.hpp"

namespace triptych {

/// Something that the user can ask for. The menus, the keys, the buttons and the help all come from one
/// table.
struct Action {
    const char* menu;  ///< the title of its menu; empty for a second key of another action
    const char* name;
    const char* shortcut;
    SDL_Keycode key;
    int modifiers;  ///< KMOD_CTRL and KMOD_SHIFT
    bool needs_player;
    void (*perform)(UiState& ui);
    bool repeats = false;  ///< it is performed again and again while its key is held

    [[nodiscard]] bool is_possible(const UiState& ui) const {
        return !needs_player || ui.player() != nullptr;
    }
};

/// The actions of all worlds that start a new, empty scene.
std::vector<Action> new_scene_actions(const UiState& ui);
/// The window's own actions, those for new scenes, and those of the world that is shown.
std::vector<Action> actions(const UiState& ui);
Action action_named(const UiState& ui, std::string_view name);
/// Performs the actions of a key press. While text is typed, only the keys that mean nothing in a text field
/// count.
void perform_shortcut(UiState& ui, const SDL_KeyboardEvent& event);

}  // namespace triptych
