// Where the user's own files go, by the XDG conventions.
#pragma once

#include "compute/common/xdg.hpp"

namespace triptych {

/// The user's folder for pictures, or else the working folder.
std::filesystem::path pictures_folder();
/// The user's folder for videos, or else `pictures_folder`.
std::filesystem::path videos_folder();
/// `triptych-<stem><extension>` in the folder, numbered if that is taken.
std::filesystem::path unused_path(const std::filesystem::path& folder, std::string_view stem,
                                  std::string_view extension);
/// The name to suggest for a changed copy of a scene: with `.yaml`, and `-edited` too if that is taken.
std::filesystem::path path_for_edits(std::filesystem::path file);

}  // namespace triptych
