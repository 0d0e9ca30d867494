#pragma once

#include <SDL.h>

#include <span>

#include "app/window/desk.hpp"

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
    void (*perform)(Desk& desk);
    bool repeats = false;  ///< while its key is held

    [[nodiscard]] bool is_possible(const Desk& desk) const {
        return !needs_player || desk.player() != nullptr;
    }
};

/// The window's own, and those of the world that is shown.
std::vector<Action> actions(const Desk& desk);
Action action_named(const Desk& desk, std::string_view name);
/// As the running scene's tools take it, or else as a new scene.
void open_file(Desk& desk, const std::filesystem::path& file);
void choose_file(Desk& desk, FileRequest request);
[[nodiscard]] bool has_unsaved_work(const Desk& desk);
/// Does something that ends the running scene; if that has unsaved work, only once the user has answered.
void leave(Desk& desk, std::function<void(Desk&)> departure);
void quit(Desk& desk);
void perform_shortcut(Desk& desk, const SDL_KeyboardEvent& event);

}  // namespace triptych
