// The chart widget: labelled axes, and marks that are drawn in the axes' own units.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <glm/vec2.hpp>
#include <span>
#include <string>

#include "compute/io/axis.hpp"

namespace triptych {

enum class ChartStyle : std::uint8_t {
    grid,     ///< a line at each tick, and the labels in a margin
    compact,  ///< a dark box for narrow panels, with no lines and the vertical axis' labels inside it
};

/// An ImGui item that lasts one frame. The constructor takes `size` from the current window and draws the
/// axes.
class Chart {
public:
    /// `x_name` is written below the middle of the horizontal axis, which should have no tick there.
    Chart(ImVec2 size, ChartStyle style, const Axis& x, const Axis& y, const std::string& x_name = "");

    /// The position of `point` on the screen. A point beyond the axes lies on their edge.
    [[nodiscard]] ImVec2 position_of(glm::dvec2 point) const;
    /// The value of the horizontal axis that is nearest to the mouse.
    [[nodiscard]] double x_at_mouse() const;

    void line(std::span<const glm::dvec2> points, ImU32 colour) const;
    void vertical_line(double x, ImU32 colour) const;
    void rectangle(glm::dvec2 top_left, glm::dvec2 bottom_right, ImU32 colour) const;
    /// Draws nothing for a point beyond the axes. `radius` is in pixels.
    void dot(glm::dvec2 point, float radius, ImU32 colour) const;

private:
    void draw_grid() const;
    void draw_compact_frame() const;
    /// `alignment` is the fraction of the text's width that lies left of `position`.
    void label(ImVec2 position, float alignment, const std::string& text) const;

    ImDrawList* list_ = ImGui::GetWindowDrawList();
    Axis x_, y_;
    float label_size_;
    ImVec2 top_left_, bottom_right_;  ///< the corners of the area that the axes span
};

}  // namespace triptych
