// Reads the inputs that a picture holds. They cannot be edited, so they are read by the rules that applied
// when it was saved.
#pragma once

#include "compute/common/strictness.hpp"
#include "compute/scene/scene.hpp"

namespace triptych {

/// How to read a value of the scene, or the file that it names once `Scene::read_file` has read that.
Strictness strictness_of(const Scene& scene, const yaml::Node& value);

/// Parses a YAML file of the scene. Older pictures may hold `{p: 0,5}`, which becomes `{p: 0.5}`.
yaml::SharedNode parse_input(const SourceText& source, Strictness strictness);

}  // namespace triptych
