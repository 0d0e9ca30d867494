// The scene inside a PNG, from which the picture opens again.
#pragma once

#include "compute/scene/scene.hpp"

namespace triptych {

/// A loaded scene as a picture carries it: what it takes to open at `step`, and nothing else of the user's.
/// So it has no folder's name, and no comment or unused part of an input.
std::string picture_scene_text(const Scene& scene, std::uint64_t step);
/// Reads the scene of a picture that any version has written.
Scene parse_picture_scene(const SourceText& source, Schemas schemas);

}  // namespace triptych
