// Makes the scene for a catalogue or a table of bodies that is opened by itself.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

/// The extensions of the files that open without a scene.
std::vector<std::string_view> bare_file_types();
/// Sets the keys that such a file stands for.
void open_bare_file(const SourceText& source, Scene& scene);
/// The scene that the first release made of a catalogue, with the same settings from the command line.
/// Nothing if the scene is not that of a catalogue by itself.
std::optional<Scene> with_first_implied_keys(Scene scene);

}  // namespace triptych::asteroids
