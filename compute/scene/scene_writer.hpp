#pragma once

#include "compute/scene/inputs.hpp"
#include "compute/scene/scene.hpp"

namespace triptych {

/// Every key and the journal, so that it opens at `step`.
std::string scene_text(const Scene& scene, std::uint64_t step);

/// The keys that are given, and no journal, as a file at `path` for people to read and edit.
std::string saved_scene_text(const Scene& scene, const std::filesystem::path& path);
/// Before a scene file is replaced: keeps it under another name if it has comments, and returns that.
std::filesystem::path keep_if_commented(const std::filesystem::path& path);
/// Returns what `keep_if_commented` does.
std::filesystem::path save_scene(const Scene& scene, const std::filesystem::path& path);
/// Whether Triptych wrote the file, so that saving over it loses nothing that a person typed.
bool is_saved_scene(const std::filesystem::path& path);

/// The first lines of a saved scene.
std::string saved_heading(const Schema& schema);
/// `key: value`, with a line for each item of a list of mappings.
std::string key_lines(std::string_view key, const yaml::Node& value);
/// The key `inputs`, with each file's name, digest and text. Empty if there are none.
std::string inputs_text(const std::map<std::string, Inputs::File>& files);
/// The keys that are given, in the order of their declaration.
std::string given_keys_text(const Scene& scene);

}  // namespace triptych
