// The user's folders, by the XDG conventions.
#pragma once

#include <filesystem>

namespace triptych {

std::filesystem::path home_folder();
/// The folder that the environment's `variable` names, or else that one in the home folder.
std::filesystem::path base_folder(const char* variable, const char* below_home);

/// Each is `triptych` in the user's folder for that. It may not exist yet.
std::filesystem::path config_folder();
std::filesystem::path data_folder();
std::filesystem::path state_folder();
std::filesystem::path cache_folder();

}  // namespace triptych
