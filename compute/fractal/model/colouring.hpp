// The settings that colour a fractal.
#pragma once

#include "compute/io/palette.hpp"

namespace triptych::fractal {

/// How smooth counts and distances become colours. None of it needs new counts.
struct Colouring {
    Colours colours;
    double period =
        0;  ///< iterations for one cycle of the palette at density 1; with 0, cycles lengthen with the count
    double density = 1;
    double offset = 0;  ///< in cycles of the palette
    double relief = 0;
    double lines = 0;  ///< the outline's width, in thousandths of the picture's height

    bool operator==(const Colouring&) const = default;
};

}  // namespace triptych::fractal
