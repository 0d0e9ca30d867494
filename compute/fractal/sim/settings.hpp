#pragma once

#include "compute/run/simulation.hpp"
#include "render/fractal/renderer.hpp"

namespace triptych::fractal {

constexpr double least_span_log10 = -100'000;

/// Throws InputError for a bad location or colour.
void check_scene(const Scene& scene);

BigReal span_at(const Scene& scene, u64 step);
/// Reads the centre, which is slow if that has many digits.
Location location_at(const Scene& scene, u64 step);
Location part_of(const Location& whole, const TileRegion& region);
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
