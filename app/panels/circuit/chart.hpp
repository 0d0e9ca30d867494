// The Measure tab's chart of first-passage curves.
#pragma once

#include <imgui.h>

#include "compute/io/svg_plot.hpp"

namespace triptych::circuit {

/// The colour of the curve with that index, for a legend.
ImU32 series_colour(std::size_t index);

/// Fills the rest of the window with a staircase plot and its intervals. The user can switch `is_log_y`.
void draw_chart(const Plot& plot, bool& is_log_y);

}  // namespace triptych::circuit
