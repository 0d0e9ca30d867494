#include "app/panels/circuit/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "app/window/theme.hpp"

namespace triptych::circuit {
namespace {

constexpr std::size_t most_curves = 24;

/// 1, 2 or 5 times a power of ten, of which `span` has at most five.
double tick_spacing(double span) {
    const double power = std::pow(10.0, std::floor(std::log10(span / 5)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (span <= 5 * factor * power) return factor * power;
    }
    return 10 * power;
}

struct Axes {
    ImVec2 low;  ///< the top left corner
    ImVec2 high;
    double last_x = 1;
    double top = 1e-12;
    double least = 0.1;  ///< the bottom of a logarithmic axis
    bool is_log = false;

    [[nodiscard]] float x(double value) const {
        return std::lerp(low.x, high.x, static_cast<float>(value / last_x));
    }
    [[nodiscard]] float y(double value) const {
        const double share =
            is_log ? std::log(std::max(value, least) / least) / std::log(1 / least) : value / top;
        return std::lerp(high.y, low.y, static_cast<float>(share));
    }
};

void draw_grid(const Axes& axes) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 line = ImGui::GetColorU32(ImGuiCol_FrameBg);
    const double across = std::max(1.0, tick_spacing(axes.last_x));
    for (int tick = 0; tick * across <= axes.last_x; ++tick) {
        const float x = std::round(axes.x(tick * across));
        const std::string text = fmt::format("{:g}", tick * across);
        list.AddLine({x, axes.low.y}, {x, axes.high.y}, line);
        list.AddText({x - ImGui::CalcTextSize(text.c_str()).x / 2, axes.high.y + em(0.2F)}, quiet_colour,
                     text.c_str());
    }
    for (int tick = 0;; ++tick) {
        const double value = axes.is_log ? axes.least * std::pow(10.0, tick) : tick * tick_spacing(axes.top);
        if (value > 1.001 * (axes.is_log ? 1 : axes.top)) return;
        const float y = std::round(axes.y(value));
        const std::string text = fmt::format("{:.3g}", value);
        list.AddLine({axes.low.x, y}, {axes.high.x, y}, line);
        list.AddText({axes.low.x - ImGui::CalcTextSize(text.c_str()).x - em(0.4F), y - em(0.5F)},
                     quiet_colour, text.c_str());
    }
}

void draw_curve(const Axes& axes, const std::vector<Plot::Point>& points, ImU32 colour) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 faint = (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 55);
    std::vector<ImVec2> line;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        const float left = std::round(axes.x(points[i].x));
        const float right = std::round(axes.x(points[i + 1].x));
        if (left == right) continue;
        list.AddRectFilled({left, axes.y(points[i].high)}, {right, axes.y(points[i].low)}, faint);
        if (right - left > 2) line.emplace_back(left, axes.y(points[i].y));
        line.emplace_back(right, axes.y(points[i].y));
    }
    list.AddPolyline(line.data(), static_cast<int>(line.size()), colour, 0, 1.5F);
}

void describe_pointed_step(const Axes& axes, std::span<const Plot::Series> curves) {
    const double step = std::clamp(
        std::round((ImGui::GetMousePos().x - axes.low.x) / (axes.high.x - axes.low.x) * axes.last_x), 0.0,
        axes.last_x);
    ImGui::GetWindowDrawList()->AddLine({axes.x(step), axes.low.y}, {axes.x(step), axes.high.y},
                                        quiet_colour);
    std::string text = fmt::format("By step {:.0f}", step);
    for (const Plot::Series& curve : curves) {
        const Plot::Point& point =
            *std::prev(std::ranges::upper_bound(curve.points, step, {}, &Plot::Point::x));
        text += fmt::format("\n{}: {:.4g} ({:.3g} to {:.3g})", curve.name, point.y, point.low, point.high);
    }
    tooltip(text);
}

}  // namespace

ImU32 series_colour(std::size_t index) {
    constexpr std::array colours{IM_COL32(255, 190, 80, 255),  IM_COL32(96, 190, 255, 255),
                                 IM_COL32(110, 220, 140, 255), IM_COL32(255, 120, 130, 255),
                                 IM_COL32(190, 150, 255, 255), IM_COL32(90, 220, 215, 255),
                                 IM_COL32(240, 235, 130, 255), IM_COL32(255, 160, 220, 255)};
    return colours[index % colours.size()];
}

void draw_chart(const Plot& plot, bool& is_log_y) {
    const auto curves = std::span(plot.series).first(std::min(plot.series.size(), most_curves));
    ImGui::Checkbox("Logarithmic", &is_log_y);
    ImGui::SameLine(0, em(1.5F));
    ImGui::TextDisabled("%s", curves.size() < plot.series.size()
                                  ? "The first curves; the export has all"
                                  : "Share of trials that have fired, by step");
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    if (curves.empty() || room.x < em(8) || room.y < em(3)) return;
    ImGui::InvisibleButton("chart", room);

    Axes axes{.low = {corner.x + em(3.5F), corner.y + em(0.5F)},
              .high = {corner.x + room.x - em(1.2F), corner.y + room.y - em(1.2F)},
              .is_log = is_log_y};
    for (const Plot::Series& curve : curves) {
        axes.last_x = std::max(axes.last_x, curve.points.back().x);
        axes.top = std::max(axes.top, curve.points.back().high);
        for (const Plot::Point& point : curve.points)
            axes.least = std::min(axes.least, point.y > 0 ? point.y : point.high);
    }
    axes.least = std::pow(10.0, std::floor(std::log10(axes.least)));
    axes.top = std::min(1.0, std::ceil(axes.top / tick_spacing(axes.top)) * tick_spacing(axes.top));
    draw_grid(axes);
    for (std::size_t index = 0; index < curves.size(); ++index)
        draw_curve(axes, curves[index].points, series_colour(index));
    if (ImGui::IsItemHovered()) describe_pointed_step(axes, curves);
}

}  // namespace triptych::circuit
