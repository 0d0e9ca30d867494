#include "app/session/settings.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/session/console.hpp"
#include "compute/common/text.hpp"
#include "compute/device/catalog.hpp"
#include "compute/io/yaml.hpp"
#include "render/export/tiling.hpp"

namespace triptych {
namespace {

namespace fs = std::filesystem;

constexpr int settings_format = 1;
constexpr std::size_t max_recent = 12;

class LaterFormat : public InputError {
public:
    using InputError::InputError;
};

std::optional<Size> size_in(const yaml::Node& root, std::string_view key) {
    const yaml::Node* node = root.find(key);
    if (node == nullptr) return std::nullopt;
    if (node->items.size() != 2) node->refuse(key, "[width, height]");
    const auto side = [&](std::size_t axis) {
        return static_cast<int>(node->items[axis]->as_integer(key, 1, PictureFormat::max_side));
    };
    return Size{side(0), side(1)};
}

yaml::SharedNode size_node(Size size) {
    return yaml::list({yaml::number(size.width), yaml::number(size.height)});
}

FilmFormat film_format_in(const yaml::Node& node) {
    using enum FilmFormat;
    for (const FilmFormat format : {mp4, webm, gif, numbered_pngs}) {
        if (is_same_word(node.as_text("film_extension"), extension_of(format))) return format;
    }
    node.refuse("film_extension", ".mp4, .webm, .gif or .png");
}

}  // namespace

std::string_view extension_of(FilmFormat format) {
    switch (format) {
        case FilmFormat::mp4: return ".mp4";
        case FilmFormat::webm: return ".webm";
        case FilmFormat::gif: return ".gif";
        case FilmFormat::numbered_pngs: break;
    }
    return ".png";
}

void Settings::note_opened(const fs::path& file) {
    const fs::path normal = fs::absolute(file).lexically_normal();
    std::erase(recent, normal);
    recent.insert(recent.begin(), normal);
    recent.resize(std::min(recent.size(), max_recent));
}

Settings Settings::read(const fs::path& path) {
    Settings read;
    if (std::error_code ignored; !fs::exists(path, ignored)) return read;
    const yaml::SharedNode root = yaml::parse(read_text(path, SourceLocation(path.string())));
    const yaml::Node& format = root->require("format", "the settings");
    if (format.as_integer("format", 1, INT32_MAX) != settings_format)
        throw LaterFormat(format.place, "a later version wrote these settings");

    const auto take_integer = [&](std::string_view key, int& value, int most) {
        if (const yaml::Node* node = root->find(key))
            value = static_cast<int>(node->as_integer(key, 1, most));
    };
    take_integer("picture_height", read.picture_height, PictureFormat::max_side);
    take_integer("supersampling", read.supersampling, PictureFormat::max_supersampling);
    take_integer("bits", read.bits, 16);
    if (read.bits != 8 && read.bits != 16) root->find("bits")->refuse("bits", "8 or 16");
    read.window = size_in(*root, "window");
    read.film_size = size_in(*root, "film_size");
    if (const yaml::Node* node = root->find("maximised")) read.is_maximised = node->as_flag("maximised");
    if (const yaml::Node* node = root->find("panel_zoom"))
        read.panel_zoom = node->as_real("panel_zoom", least_zoom, greatest_zoom);
    if (const yaml::Node* node = root->find("fps")) read.frames_per_second = node->as_real("fps", 0.01, 1000);
    if (const yaml::Node* node = root->find("film_extension")) read.film_format = film_format_in(*node);
    if (const yaml::Node* node = root->find("film_folder")) read.film_folder = node->as_text("film_folder");
    if (const yaml::Node* node = root->find("recent")) {
        for (const yaml::SharedNode& item : node->as_list("recent"))
            read.recent.emplace_back(item->as_text("a recent file"));
        read.recent.resize(std::min(read.recent.size(), max_recent));
    }
    return read;
}

void Settings::write(const fs::path& path) const {
    using yaml::entry;
    std::vector entries{entry("format", yaml::number(settings_format)),
                        entry("maximised", yaml::scalar(is_maximised ? "true" : "false")),
                        entry("panel_zoom", yaml::number(panel_zoom)),
                        entry("picture_height", yaml::number(picture_height)),
                        entry("supersampling", yaml::number(supersampling)),
                        entry("bits", yaml::number(bits)),
                        entry("fps", yaml::number(frames_per_second))};
    if (window) entries.push_back(entry("window", size_node(*window)));
    if (film_size) entries.push_back(entry("film_size", size_node(*film_size)));
    entries.push_back(entry("film_extension", yaml::scalar(std::string(extension_of(film_format)))));
    entries.push_back(entry("film_folder", yaml::scalar(film_folder)));
    std::vector<yaml::SharedNode> files;
    files.reserve(recent.size());
    for (const fs::path& file : recent) files.push_back(yaml::scalar(file));
    entries.push_back(entry("recent", yaml::list(std::move(files))));
    fs::create_directories(path.parent_path());
    write_file(path, yaml::to_block_text(entries));
}

SettingsFile::SettingsFile(fs::path path) : path_(std::move(path)) {
    try {
        if (!path_.empty()) stored_ = settings = Settings::read(path_);
    } catch (const LaterFormat& error) {
        warning = error.what() + std::string("; they are left alone, and the defaults apply.");
        path_.clear();
    } catch (const InputError& error) {
        const fs::path aside = path_.string() + ".damaged";
        std::error_code ignored;
        fs::rename(path_, aside, ignored);
        warning = fmt::format("{}. The file is set aside as {}, and the defaults apply.", error.what(),
                              aside.string());
    }
}

void SettingsFile::store() {
    if (path_.empty() || std::exchange(stored_, settings) == settings) return;
    try {
        settings.write(path_);
    } catch (const std::exception& error) {
        warn_on_stderr(std::string("The settings are not kept: ") + error.what());
    }
}

}  // namespace triptych
