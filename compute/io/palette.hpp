// Loops of colours, and the built-in ones.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compute/common/colour.hpp"

namespace triptych {

/// sRGB colours as 0xRRGGBB, evenly spaced around a loop.
using Colours = std::vector<std::uint32_t>;
constexpr std::size_t max_colours = 1024;

struct Palette {
    std::string name;
    Colours colours;
};

const std::vector<Palette>& built_in_palettes();

/// On a closed Catmull-Rom spline through the colours; `turn` is from 0 to below 1.
glm::vec3 colour_at(const Colours& colours, float turn);

}  // namespace triptych
