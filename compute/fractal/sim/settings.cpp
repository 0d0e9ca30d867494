#include "compute/fractal/sim/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace triptych::fractal {

Location part_of(const Location& whole, const TileRegion& region) {
    if (region.is_whole()) return whole;
    Location part = whole.panned(region.right(), region.up());
    part.span = whole.span.times(region.height());
    return part;
}

std::vector<Edit> edits_to_show(const Location& location, const Scene& scene, u64 step) {
    const BigReal first_span = location.span.times_power(zoom_per_step(scene), static_cast<double>(step));
    return {{"center.re", yaml::scalar(location.re.to_text(location.centre_digits()))},
            {"center.im", yaml::scalar(location.im.to_text(location.centre_digits()))},
            {"rotation", yaml::number(scene.is_keyed("rotation") ? location.degrees
                                                                 : std::remainder(location.degrees, 360))},
            {"mirror", yaml::scalar(location.is_mirrored ? "true" : "false")},
            {"skew", skew_node(location.skew)},
            {"span", yaml::scalar(first_span.to_text(5))}};
}

std::vector<Edit> edits_to_visit(const Scene& other, const Scene& scene, u64 step) {
    std::vector<Edit> edits;
    for (const char* key : {"center.re", "center.im", "rotation", "mirror", "skew", "max_iterations", "span"})
        edits.push_back({key, other.find(key)});
    if (step != 0) edits.back() = edits_to_show(location_at(other, 0), scene, step).back();
    return edits;
}

StepLimit depth_limit(const Scene& scene) {
    if (scene.is_keyed("span")) return {};
    const double steps =
        floor((span_at(scene, 0).log10() - min_span_log10) / std::log10(scene.real("zoom_per_step")));
    return {static_cast<i64>(steps),
            fmt::format("the least span is 1e-100000, which the zoom reaches after step {}", steps),
            scene.place_of("span")};
}

}  // namespace triptych::fractal
