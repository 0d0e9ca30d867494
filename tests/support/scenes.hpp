#pragma once

#include <algorithm>

#include "compute/worlds.hpp"

namespace triptych::test {

inline const World& world_named(std::string_view kind) {
    return *std::ranges::find(worlds(), kind, [](const World& world) { return world.schema.kind; });
}

inline Scene scene_from(std::string_view text) {
    return parse_scene({std::string(text), SourceLocation("input")});
}

}  // namespace triptych::test
