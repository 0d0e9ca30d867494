// Opening, saving and following files, from wherever in the window they are asked for.
#pragma once

#include "app/window/desk.hpp"

namespace triptych {

/// As the running scene's tools take it, or else as a new scene.
void open_file(Desk& desk, const std::filesystem::path& file);
/// From the clipboard or a drop: a file's path or URL, or the text of a scene.
void open_text(Desk& desk, const std::string& text);
void choose_file(Desk& desk, FileRequest request);

/// Needs a player, which may be behind the gallery.
void save(Desk& desk, bool asks_for_name = false);
[[nodiscard]] bool has_unsaved_work(const Desk& desk);
/// Does something that ends the running scene; if that has unsaved work, only once the user has answered.
void leave(Desk& desk, std::function<void(Desk&)> departure);
void quit(Desk& desk);

/// Once a frame: takes in what has changed on the disk.
void follow_disk(Desk& desk);

}  // namespace triptych
