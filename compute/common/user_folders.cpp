#include "compute/common/user_folders.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

namespace triptych {
namespace {

namespace fs = std::filesystem;

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The folder that the environment or `user-dirs.dirs` gives under `name`. Empty if the user has none.
fs::path user_dir(const char* name) {
    std::string folder = environment_variable(name);
    std::ifstream names(base_folder("XDG_CONFIG_HOME", ".config") / "user-dirs.dirs");
    const std::string key = std::string(name) + "=\"";
    for (std::string line; folder.empty() && std::getline(names, line);) {
        if (line.starts_with(key)) folder = line.substr(key.size(), line.rfind('"') - key.size());
    }
    if (folder.starts_with("$HOME")) folder.replace(0, 5, home_folder());
    std::error_code ignored;
    return fs::is_directory(folder, ignored) ? folder : "";
}

}  // namespace

fs::path pictures_folder() {
    const fs::path named = user_dir("XDG_PICTURES_DIR");
    return named.empty() ? fs::current_path() : named;
}

fs::path videos_folder() {
    const fs::path named = user_dir("XDG_VIDEOS_DIR");
    return named.empty() ? pictures_folder() : named;
}

fs::path unused_path(const fs::path& folder, std::string_view stem, std::string_view extension) {
    fs::path path = folder / fmt::format("triptych-{}{}", stem, extension);
    for (int number = 2; fs::exists(path); ++number)
        path = folder / fmt::format("triptych-{}-{}{}", stem, number, extension);
    return path;
}

fs::path path_for_edits(fs::path file) {
    std::error_code ignored;
    if (fs::exists(file.replace_extension(".yaml"), ignored))
        file.replace_filename(file.stem() += "-edited.yaml");
    return file;
}

}  // namespace triptych
