#pragma once

#include "app/worlds/simulation.hpp"
#include "render/fractal/renderer.hpp"

namespace triptych::fractal {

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
    Cutout cutout{samples};  ///< that `location` and `samples` cover
};

constexpr double least_span_log10 = -100'000;

/// Throws InputError for a bad location or colour.
void check_scene(const Scene& scene);

Location location_at(const Scene& scene, u64 step);
Location part_of(const Location& whole, const Cutout& cutout);
/// 1 where keyframes give the span.
double zoom_per_step(const Scene& scene);
/// The edits after which `location_at(scene, step)` is `location`. The last is the span's.
std::vector<Edit> edits_to_show(const Location& location, const Scene& scene, u64 step);
/// The scene whose step 0 shows what `scene` does at `step`.
Scene starting_at(const Scene& scene, u64 step);
/// The edits after which `scene` shows at `step` the place that `other` starts at, with all its digits.
std::vector<Edit> edits_to_visit(const Scene& other, const Scene& scene, u64 step);
/// The last step that stays above the least span.
StepLimit depth_limit(const Scene& scene);
/// Nothing if it follows the view.
std::optional<u64> iteration_limit(const Scene& scene);

Colouring colouring_of(const Scene& scene);
yaml::SharedNode colours_node(const Colours& colours);

}  // namespace triptych::fractal
