#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compute/common/colour.hpp"

namespace triptych::fractal {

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

/// How smooth counts and distances become colours. None of it needs new counts.
struct Colouring {
    Colours colours;
    double period = 0;  ///< iterations for each turn at density 1; 0 lets turns lengthen with the count
    double density = 1;
    double offset = 0;  ///< in turns
    double relief = 0;
    double lines = 0;  ///< their width, in thousandths of the picture's height

    bool operator==(const Colouring&) const = default;
};

}  // namespace triptych::fractal
