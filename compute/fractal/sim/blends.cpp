#include "compute/fractal/sim/blends.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/fractal/sim/settings.hpp"

namespace triptych::fractal {
namespace {

BigReal decimal_of(const yaml::Node& node, long bits = 0) {
    std::optional<BigReal> value = BigReal::parse(node.text, bits);
    if (!value) node.refuse("a keyframe's centre or span", "a decimal number");
    return std::move(*value);
}

double span_log10(const yaml::Node& node) {
    const BigReal span = decimal_of(node);
    if (!span.is_positive()) node.refuse("span", "above 0");
    return span.log10();
}

double span_log10_at(const Scene& run, u64 step) {
    return std::max(min_span_log10, span_log10(*run.value_at("span", step)) -
                                        static_cast<double>(step) * std::log10(zoom_per_step(run)));
}

}  // namespace

yaml::SharedNode blend_span(const KeyframeSegment& segment) {
    const double decades = span_log10(segment.to) - span_log10(segment.from);
    return yaml::scalar(decimal_of(segment.from).times_power(10, segment.fraction * decades).to_text(17));
}

yaml::SharedNode blend_coordinate(const KeyframeSegment& segment) {
    const double first = span_log10_at(segment.run, segment.first_step);
    const double last = span_log10_at(segment.run, segment.last_step);
    const bool dives = last < first;
    const int digits = 24 + static_cast<int>(std::max(0.0, -std::min(first, last)));
    const BigReal deep = decimal_of(dives ? segment.to : segment.from, 4L * digits);
    const BigReal wide = decimal_of(dives ? segment.from : segment.to, 4L * digits);

    // The fraction of the way from the deep centre is (span - deep span) / (wide span - deep span), in a form
    // that cannot overflow.
    const double fraction = dives ? 1 - segment.fraction : segment.fraction;
    const double depth = std::max(std::abs(last - first) * std::numbers::ln10, 1e-12);
    const BigReal way = wide.minus(deep)
                            .times(std::expm1(-fraction * depth) / std::expm1(-depth))
                            .times_power(std::numbers::e, (fraction - 1) * depth);
    return yaml::scalar(deep.plus(way, 4L * digits).to_text(digits));
}

}  // namespace triptych::fractal
