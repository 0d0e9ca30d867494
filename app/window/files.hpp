// Opening, saving and following files, from wherever in the window they are asked for.
#pragma once

#include "app/window/ui_state.hpp"

namespace triptych {

/// Offers the file to the running scene's tools, and opens it as a new scene if none takes it.
void open_file(UiState& ui, const std::filesystem::path& file);
/// Opens text from the clipboard or a drop: a file's path or URL, or the text of a scene.
void open_text(UiState& ui, const std::string& text);
/// Shows the file dialog.
void choose_file(UiState& ui, FileRequest request);

/// Saves the running scene, which may be behind the gallery. Requires a player.
void save(UiState& ui, bool asks_for_name = false);
[[nodiscard]] bool has_unsaved_work(const UiState& ui);
/// Performs an action that ends the running scene. If there is unsaved work, the user is asked first.
void leave_scene(UiState& ui, std::function<void(UiState&)> action);
void quit(UiState& ui);

/// Call once a frame: takes in what has changed on the disk.
void follow_disk(UiState& ui);

}  // namespace triptych
