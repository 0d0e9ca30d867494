#pragma once

#include <SDL.h>

#include <span>

#include "app/window/files.hpp"

namespace triptych {

/// Something that the user can ask for. The menus, the keys, the buttons and the help all come from one
/// table.
struct Action {
    const char* menu;  ///< empty for a second key of another action
    const char* name;
    const char* shortcut;
    SDL_Keycode key;
    int modifiers;  ///< KMOD_CTRL and KMOD_SHIFT
    bool needs_player;
    void (*perform)(UiState& ui);
    bool repeats = false;  ///< while its key is held

    [[nodiscard]] bool is_possible(const UiState& ui) const {
        return !needs_player || ui.player() != nullptr;
    }
};

/// The window's own, and those of the world that is shown.
std::vector<Action> actions(const UiState& ui);
Action action_named(const UiState& ui, std::string_view name);
/// While text is typed, only the keys that mean nothing in a text field count.
void perform_shortcut(UiState& ui, const SDL_KeyboardEvent& event);

}  // namespace triptych
