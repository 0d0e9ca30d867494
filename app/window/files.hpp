// Opening, saving and following files, from wherever in the window they are asked for.
#pragma once

#include "app/window/ui_state.hpp"

namespace triptych {

/// As the running scene's tools take it, or else as a new scene.
void open_file(UiState& ui, const std::filesystem::path& file);
/// From the clipboard or a drop: a file's path or URL, or the text of a scene.
void open_text(UiState& ui, const std::string& text);
void choose_file(UiState& ui, FileRequest request);

/// Needs a player, which may be behind the gallery.
void save(UiState& ui, bool asks_for_name = false);
[[nodiscard]] bool has_unsaved_work(const UiState& ui);
/// Does something that ends the running scene; if that has unsaved work, only once the user has answered.
void leave(UiState& ui, std::function<void(UiState&)> departure);
void quit(UiState& ui);

/// Once a frame: takes in what has changed on the disk.
void follow_disk(UiState& ui);

}  // namespace triptych
