#pragma once

#include <imgui.h>

#include "compute/io/svg_plot.hpp"

namespace triptych::circuit {

ImU32 series_colour(std::size_t index);

/// Fills the rest of the window with a staircase plot and its intervals. The user can switch `is_log_y`.
void draw_chart(const Plot& plot, bool& is_log_y);

}  // namespace triptych::circuit
