#include "compute/scene/scene_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace triptych {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view saved_mark = "# Saved by Triptych";

std::string heading(const Schema& schema) {
    return fmt::format("format: {}\nkind: {}\n", scene_format, schema.kind);
}

}  // namespace

std::string inputs_text(const std::map<std::string, Inputs::File>& files) {
    std::vector<yaml::SharedNode> items;
    for (const auto& [name, file] : files) {
        std::vector<yaml::Entry> entries{{yaml::scalar("name"), yaml::scalar(name)},
                                         {yaml::scalar("sha256"), yaml::scalar(file.sha256)}};
        if (file.text) entries.push_back({yaml::scalar("text"), file.text});
        items.push_back(yaml::map(std::move(entries)));
    }
    return items.empty() ? "" : key_lines("inputs", *yaml::list(std::move(items)));
}

std::string key_lines(std::string_view key, const yaml::Node& value) {
    if (std::ranges::none_of(value.items, &yaml::Node::is_map))
        return fmt::format("{}: {}\n", key, yaml::to_flow_text(value));
    std::string text = fmt::format("{}:\n", key);
    for (const yaml::SharedNode& item : value.items)
        text += fmt::format("  - {}\n", yaml::to_flow_text(*item));
    return text;
}

std::string given_keys_text(const Scene& scene) {
    std::string text;
    for (const Parameter& parameter : scene.schema().parameters) {
        if (scene.is_given(parameter.key)) text += key_lines(parameter.key, scene.require(parameter.key));
    }
    return text;
}

std::string scene_text(const Scene& scene, std::uint64_t step) {
    Scene saved = scene.unmoved();
    saved.set("steps", yaml::scalar(std::to_string(step)));

    std::string text = heading(scene.schema());
    for (const Parameter& parameter : scene.schema().parameters) {
        // Defaults are written too, so that the picture stays the same if a later version changes one.
        if (const yaml::SharedNode& value = saved.find(parameter.key))
            text += key_lines(parameter.key, *value);
    }
    if (!scene.journal().empty()) text += "journal:\n";
    for (const auto& [at, edit] : scene.journal())
        text += fmt::format("  - {{step: {}, key: {}, value: {}}}\n", at, edit.key,
                            yaml::to_flow_text(*edit.value));
    return text;
}

std::string saved_heading(const Schema& schema) {
    return fmt::format("{}, which keeps no comments.\n{}", saved_mark, heading(schema));
}

std::string saved_scene_text(const Scene& scene, const fs::path& path) {
    Scene saved = scene.unmoved();
    if (saved.schema().name_files != nullptr) saved.schema().name_files(saved);
    const std::vector<std::string> names = saved.input_names();
    const fs::path way = fs::proximate(fs::absolute(scene.folder() / ".").lexically_normal(),
                                       fs::absolute(path).parent_path());
    saved.set("folder", way == "." || names.empty() ? nullptr : yaml::scalar(way.string()));
    // Those that a picture has brought along are on no disk.
    std::map<std::string, Inputs::File> brought = scene.inputs().files();
    std::erase_if(brought, [&](const auto& file) {
        return !file.second.path.empty() || std::ranges::count(names, file.first) == 0;
    });
    return saved_heading(scene.schema()) + given_keys_text(saved) + inputs_text(brought);
}

fs::path keep_if_commented(const fs::path& path) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        bool is_quoted = false;
        for (std::size_t at = 0; at < line.size() && !line.starts_with(saved_mark); ++at) {
            if (is_quoted && line[at] == '\\') {
                ++at;
            } else if (line[at] == '"') {
                is_quoted = !is_quoted;
            } else if (line[at] == '#' && !is_quoted) {
                return keep_earlier_file(path);
            }
        }
    }
    return {};
}

fs::path save_scene(const Scene& scene, const fs::path& path) {
    require_folder_of(path);
    OutputFile file(path);
    file.write(saved_scene_text(scene, path));
    fs::path kept = keep_if_commented(path);
    file.commit_durably();
    return kept;
}

bool is_saved_scene(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return false;
    std::string start(saved_mark.size(), '\0');
    std::ifstream(path).read(start.data(), std::ssize(start));
    return start == saved_mark;
}

}  // namespace triptych
