// Reads scenes from files, pictures and `--set`.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

struct OpenedScene {
    Scene scene;
    bool is_picture = false;  ///< The scene came from a PNG, and `steps` is the step that it shows.
    std::vector<std::string> settings{};  ///< The `--set` values, which apply again on a reload.
    bool is_unsaved = false;              ///< The scene has edits that no file has.
};

/// Reads a scene file, the scene in a PNG that this program wrote, or another program's file that a world
/// knows by its extension. Text may be gzipped. The name of a kind gives a scene of defaults.
OpenedScene open_scene(const std::filesystem::path& file, Schemas schemas);

Scene parse_scene(const SourceText& source, Schemas schemas);

/// Applies `KEY=VALUE`, where the value is YAML.
void apply_setting(Scene& scene, std::string_view setting);

/// Throws InputError if the keys make no sense together at one of the keyframes.
void check_keyframes(const Scene& scene);

}  // namespace triptych
