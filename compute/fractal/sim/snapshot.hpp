#pragma once

#include "compute/fractal/engine/perturbation.h"
#include "compute/fractal/model/location.hpp"
#include "compute/run/simulation.hpp"

namespace triptych::fractal {

/// What becomes of the pictures before a new one.
enum class Succession : std::uint8_t {
    replaces,  ///< they go when it is complete
    joins,     ///< they stay in front of it where they are sharper
    fades_in,  ///< it is a film's next key picture, and only the one before stays
};

/// What a frame of the Mandelbrot engine brings. The view gathers the tiles of a picture over many frames.
struct Delivery {
    std::optional<Succession> begins{};  ///< set if the tiles start a new picture
    std::vector<Tile> tiles{};           ///< in the draw buffer, in this order
    double fade = 1;                     ///< of a film's key picture
    double share_done = 1;               ///< of the picture, or of the reference orbit while that is awaited
    bool awaits_reference = false;
    u64 limit = 0;
    std::size_t reference_length = 0;  ///< 0 if it needs none
    /// Counts that a tenth and nine tenths of the view stay below; equal if that is unknown.
    std::pair<u64, u64> usual_counts{};
};

/// A frame's details.
struct Snapshot {
    Location location;
    Size samples;
    double seconds = 0;  ///< that they took
    /// Without it, the draw buffer is a whole picture of smooth counts, as floats.
    std::optional<Delivery> delivery{};
    TileRegion region{samples};  ///< that `location` and `samples` cover
    u64 formula_limit = 0;       ///< of iterations, if a formula gave the counts
};

inline const Snapshot& snapshot_of(const Frame& frame) {
    return std::any_cast<const Snapshot&>(frame.details);
}

}  // namespace triptych::fractal
