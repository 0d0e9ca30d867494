// One axis of a chart: its range, where a value lies along it, and its labelled ticks. The SVG plots and the
// window's charts both use it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace triptych {

enum class AxisScale : std::uint8_t { linear, logarithmic };

/// Where an axis has its ticks. Round ticks are 1, 2 or 5 times a power of ten apart,
/// or a number of decades on a logarithmic axis.
enum class AxisTicks : std::uint8_t {
    none,
    ends,           ///< one tick at each end of the range
    round_inside,   ///< at the round values within the range
    round_outward,  ///< at round values, and the range widens so that it begins and ends with a tick
};

struct AxisOptions {
    AxisScale scale = AxisScale::linear;
    AxisTicks ticks = AxisTicks::round_outward;
    int digits = 6;               ///< the significant digits of a label
    double min_tick_spacing = 0;  ///< for a linear axis; 1 keeps the ticks of a count at integers
    /// Gives a logarithmic `round_outward` axis one more tick below its range, which stands for 0.
    bool has_zero_tick = false;
};

class Axis {
public:
    struct Tick {
        double value = 0;
        std::string label;
    };

    /// Covers the values from `low` to `high`, which must be positive if the scale is logarithmic. For round
    /// ticks, an empty range grows upwards by one unit or one decade.
    Axis(double low, double high, const AxisOptions& options = {});

    /// Where `value` lies, from 0 at the low end to 1 at the high end. Values beyond an end lie at that end,
    /// and so does 0 on a logarithmic axis. In an empty range every value lies at 0.
    [[nodiscard]] double fraction(double value) const;
    /// The inverse of `fraction`.
    [[nodiscard]] double value_at(double fraction) const;
    [[nodiscard]] bool contains(double value) const;
    /// The ticks in rising order.
    [[nodiscard]] std::vector<Tick> ticks() const;

private:
    /// The coordinate in which the axis is linear: the value itself, or its decimal logarithm.
    [[nodiscard]] double scaled(double value) const;
    [[nodiscard]] double unscaled(double coordinate) const;

    AxisOptions options_;
    // These are scaled coordinates.
    double low_, high_;
    double first_tick_ = 0, last_tick_ = 0, tick_spacing_ = 1;
};

}  // namespace triptych
