#pragma once

#include "compute/io/palette.hpp"

namespace triptych::fractal {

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
