#include "app/window/thumbnails.hpp"

#include <fmt/core.h>

#include "compute/common/sha256.hpp"
#include "compute/common/user_folders.hpp"
#include "compute/io/png.hpp"

namespace triptych {
namespace {

namespace fs = std::filesystem;

fs::path thumbnail_path(const Scene& scene) {
    return cache_folder() / "thumbnails" /
           fmt::format("{:.24}.png", Sha256().add(fs::absolute(scene.file()).string()).text());
}

}  // namespace

std::optional<Image> cached_thumbnail(const Scene& scene, Size size) {
    const fs::path path = thumbnail_path(scene);
    std::error_code ignored;
    std::vector<fs::path> sources{"/proc/self/exe", scene.file()};
    for (const std::string& name : scene.input_names()) sources.push_back(scene.folder() / name);
    for (const fs::path& source : sources) {
        if (fs::last_write_time(source, ignored) > fs::last_write_time(path, ignored)) return std::nullopt;
    }
    return read_png(path, size);
}

void cache_thumbnail(const Scene& scene, const Image& image) {
    try {
        fs::create_directories(thumbnail_path(scene).parent_path());
        write_png(thumbnail_path(scene), image, "");
    } catch (const std::runtime_error&) {
        return;
    }
}

}  // namespace triptych
