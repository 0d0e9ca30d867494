#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

struct OpenedScene {
    Scene scene;
    bool is_picture = false;              ///< it came from a PNG, and `steps` is the step that the PNG shows
    std::vector<std::string> settings{};  ///< of `--set`, which apply again when the file is read again
    bool is_unsaved = false;              ///< it has edits that no file has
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
