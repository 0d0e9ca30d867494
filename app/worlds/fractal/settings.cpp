#include "app/worlds/fractal/settings.hpp"

#include <fmt/core.h>

namespace triptych::fractal {
namespace {

BigReal coordinate(const Scene& scene, std::string_view key) {
    const yaml::Node& node = scene.require(key);
    std::optional<BigReal> value = BigReal::parse(node.text);
    if (!value || fabs(value->to_double()) > 1e9) {
        node.refuse(
            key, fmt::format("a decimal number from -1e9 to 1e9, of at most {} digits", BigReal::max_digits));
    }
    return std::move(*value);
}

}  // namespace

Location location_at(const Scene& scene, u64 step) {
    const yaml::Node& node = scene.require("span");
    const std::optional<BigReal> span = BigReal::parse(node.text);
    if (!span || !span->is_positive() || span->log10() < -100'000 || span->log10() > 100) {
        node.refuse("span", "a decimal number from 1e-100000 to 1e100");
    }
    return {coordinate(scene, "center.re"), coordinate(scene, "center.im"),
            span->times_power(scene.real("zoom_per_step"), -static_cast<double>(step))};
}

std::vector<Edit> edits_to_show(const Location& location, const Scene& scene, u64 step) {
    const BigReal first_span =
        location.span.times_power(scene.real("zoom_per_step"), static_cast<double>(step));
    return {{"center.re", yaml::scalar(location.re.to_text(location.centre_digits()))},
            {"center.im", yaml::scalar(location.im.to_text(location.centre_digits()))},
            {"span", yaml::scalar(first_span.to_text(12))}};
}

StepLimit depth_limit(const Scene& scene, Size size) {
    const Location start = location_at(scene, 0);
    const double least = start.least_span(static_cast<u32>(size.height));
    const double steps =
        floor((start.span.log10() - std::log10(least)) / std::log10(scene.real("zoom_per_step")));
    std::string cause =
        fmt::format("double precision cannot tell {} rows apart in a span below {:.2g}", size.height, least);
    if (steps >= 0) cause += fmt::format(", which the zoom reaches after step {}", steps);
    return {static_cast<i64>(std::max(steps, -1.0)), cause, scene.place_of("span")};
}

}  // namespace triptych::fractal
