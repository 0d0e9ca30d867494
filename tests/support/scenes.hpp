#pragma once

#include "compute/worlds.hpp"

namespace triptych::test {

inline Scene scene_from(std::string_view text) {
    return parse_scene({std::string(text), SourceLocation("input")});
}

}  // namespace triptych::test
