// Writes nodes with yaml-cpp's Emitter. Include this only for a layout that yaml.hpp does not offer.
#pragma once

#include <yaml-cpp/emitter.h>

#include "compute/io/yaml.hpp"

namespace triptych::yaml {

/// Writes the node in flow style. A scalar keeps its anchor, and is quoted unless it is one simple word.
YAML::Emitter& operator<<(YAML::Emitter& out, const Node& node);

/// All that `out` has written, ending in a line break.
std::string emitted_lines(const YAML::Emitter& out);

}  // namespace triptych::yaml
