#include "app/export/picture_folder.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

namespace triptych {
namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path picture_folder() {
    const std::string home = variable("HOME");
    const std::string config = variable("XDG_CONFIG_HOME");
    std::string folder = variable("XDG_PICTURES_DIR");
    std::ifstream names((config.empty() ? home + "/.config" : config) + "/user-dirs.dirs");
    constexpr std::string_view key = "XDG_PICTURES_DIR=\"";
    for (std::string line; folder.empty() && std::getline(names, line);) {
        if (line.starts_with(key)) folder = line.substr(key.size(), line.rfind('"') - key.size());
    }
    if (folder.starts_with("$HOME")) folder.replace(0, 5, home);
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) ? std::filesystem::path(folder)
                                                          : std::filesystem::current_path();
}

}  // namespace

std::filesystem::path data_folder() {
    const std::string data = variable("XDG_DATA_HOME");
    return std::filesystem::path(data.starts_with('/') ? data : variable("HOME") + "/.local/share") /
           "triptych";
}

std::filesystem::path unused_picture_path(std::string_view stem, std::string_view extension) {
    const std::filesystem::path folder = picture_folder();
    std::filesystem::path path = folder / fmt::format("triptych-{}{}", stem, extension);
    for (int number = 2; std::filesystem::exists(path); ++number)
        path = folder / fmt::format("triptych-{}-{}{}", stem, number, extension);
    return path;
}

}  // namespace triptych
