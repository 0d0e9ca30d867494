// The user's folders, by the XDG conventions.
#pragma once

#include <filesystem>

namespace triptych {

std::filesystem::path home_folder();
/// The folder that the environment's `variable` names, or else `below_home` in the home folder.
std::filesystem::path base_folder(const char* variable, const char* below_home);

// The program's own folders, each named `triptych` in one of the XDG base folders. They may not exist yet.
std::filesystem::path config_folder();
std::filesystem::path data_folder();
std::filesystem::path state_folder();
std::filesystem::path cache_folder();

}  // namespace triptych
