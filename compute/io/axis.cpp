#include "compute/io/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace triptych {
namespace {

/// An end that misses a tick by less than this fraction of the spacing counts as lying on it.
constexpr double tick_tolerance = 1e-9;

/// A round distance between ticks that divides the scaled `span` into about six parts or fewer.
double round_tick_spacing(double span, const AxisOptions& options) {
    const double rough = span / 6;
    if (options.scale == AxisScale::logarithmic) return std::max(std::ceil(rough - 0.4), 1.0);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double factor = rough > 5 * decade ? 10 : (rough > 2 * decade ? 5 : 2);
    return std::max(decade * factor, options.min_tick_spacing);
}

}  // namespace

Axis::Axis(double low, double high, const AxisOptions& options)
    : options_(options), low_(scaled(low)), high_(scaled(high)) {
    if (options.ticks == AxisTicks::none || options.ticks == AxisTicks::ends) return;
    if (high_ <= low_) high_ = low_ + 1;
    tick_spacing_ = round_tick_spacing(high_ - low_, options);
    const auto tick_below = [&](double at) {
        return std::floor(at / tick_spacing_ + tick_tolerance) * tick_spacing_;
    };
    const auto tick_above = [&](double at) {
        return std::ceil(at / tick_spacing_ - tick_tolerance) * tick_spacing_;
    };
    if (options.ticks == AxisTicks::round_outward) {
        first_tick_ = low_ = tick_below(low_) - (options.has_zero_tick ? tick_spacing_ : 0);
        last_tick_ = high_ = tick_above(high_);
    } else {
        first_tick_ = tick_above(low_);
        last_tick_ = tick_below(high_);
    }
}

double Axis::fraction(double value) const {
    return high_ > low_ ? std::clamp((scaled(value) - low_) / (high_ - low_), 0.0, 1.0) : 0;
}

double Axis::value_at(double fraction) const {
    return unscaled(std::lerp(low_, high_, fraction));
}

bool Axis::contains(double value) const {
    return scaled(value) >= low_ && scaled(value) <= high_;
}

std::vector<Axis::Tick> Axis::ticks() const {
    const auto tick_at = [&](double value) {
        return Tick{value, fmt::format("{:.{}g}", value, options_.digits)};
    };
    if (options_.ticks == AxisTicks::none) return {};
    if (options_.ticks == AxisTicks::ends) return {tick_at(unscaled(low_)), tick_at(unscaled(high_))};
    std::vector<Tick> ticks;
    for (int i = 0; first_tick_ + (i - 0.5) * tick_spacing_ < last_tick_; ++i)
        ticks.push_back(
            tick_at(i == 0 && options_.has_zero_tick ? 0 : unscaled(first_tick_ + i * tick_spacing_)));
    return ticks;
}

double Axis::scaled(double value) const {
    return options_.scale == AxisScale::logarithmic ? std::log10(value) : value;
}

double Axis::unscaled(double coordinate) const {
    return options_.scale == AxisScale::logarithmic ? std::pow(10, coordinate) : coordinate;
}

}  // namespace triptych
