#pragma once

#include <limits>

namespace triptych {

/// How much of a scene is wanted. The defaults are those of the window, which goes on for as long as the user
/// likes.
struct Demand {
    double steps = std::numeric_limits<double>::infinity();
    double pictures = std::numeric_limits<double>::infinity();
    double pixels = 1e6;  ///< The pixels of each picture.
};

}  // namespace triptych
