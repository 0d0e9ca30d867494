#pragma once

#include <filesystem>

namespace triptych {

/// `triptych-<stem>.png`, numbered if that is taken, in the user's pictures folder or else the working
/// folder.
std::filesystem::path unused_picture_path(std::string_view stem, std::string_view extension = ".png");

/// `triptych` in the user's data folder. It may not exist yet.
std::filesystem::path data_folder();

}  // namespace triptych
