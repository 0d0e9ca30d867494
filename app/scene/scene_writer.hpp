#pragma once

#include "app/scene/scene.hpp"

namespace triptych {

/// The whole run with its inputs, as a picture carries it. It opens at `step`, from any folder.
std::string scene_text(const Scene& scene, std::uint64_t step);

/// Writes the keys that are given, and no journal, as a file for people to read and edit.
void save_scene(const Scene& scene, const std::filesystem::path& path);
/// Whether Triptych wrote the file, so that saving over it loses nothing that a person typed.
bool is_saved_scene(const std::filesystem::path& path);

/// The first lines of a saved scene.
std::string saved_heading(const World& world);
/// `key: value`, with a line for each item of a list of mappings.
std::string key_lines(std::string_view key, const yaml::Node& value);
/// The keys that are given, in the order of their declaration.
std::string given_keys_text(const Scene& scene);

}  // namespace triptych
