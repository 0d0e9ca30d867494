#include "app/window/chart.hpp"

#include <algorithm>
#include <cmath>

#include "app/window/theme.hpp"

namespace triptych {

Chart::Chart(ImVec2 size, ChartStyle style, const Axis& x, const Axis& y, const std::string& x_name)
    : x_(x), y_(y), label_size_(em(style == ChartStyle::compact ? 0.82F : 1)) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy(size);
    if (style == ChartStyle::grid) {
        top_left_ = {corner.x + em(3.5F), corner.y + em(0.5F)};
        bottom_right_ = {corner.x + size.x - em(1.2F), corner.y + size.y - em(1.2F)};
        draw_grid();
    } else {
        top_left_ = {corner.x, corner.y + 2};
        bottom_right_ = {corner.x + size.x, corner.y + size.y - em(1) - 2};
        draw_compact_frame();
    }
    label({(top_left_.x + bottom_right_.x) / 2, bottom_right_.y + 4}, 0.5F, x_name);
}

ImVec2 Chart::position_of(glm::dvec2 point) const {
    return {std::lerp(top_left_.x, bottom_right_.x, static_cast<float>(x_.fraction(point.x))),
            std::lerp(bottom_right_.y, top_left_.y, static_cast<float>(y_.fraction(point.y)))};
}

double Chart::x_at_mouse() const {
    const double fraction = (ImGui::GetMousePos().x - top_left_.x) / (bottom_right_.x - top_left_.x);
    return x_.value_at(std::clamp(fraction, 0.0, 1.0));
}

void Chart::line(std::span<const glm::dvec2> points, ImU32 colour) const {
    for (const glm::dvec2 point : points) list_->PathLineTo(position_of(point));
    list_->PathStroke(colour, 0, 1.5F);
}

void Chart::vertical_line(double x, ImU32 colour) const {
    const float column = std::round(position_of({x, 0}).x);
    list_->AddLine({column, top_left_.y}, {column, bottom_right_.y}, colour);
}

void Chart::rectangle(glm::dvec2 top_left, glm::dvec2 bottom_right, ImU32 colour) const {
    list_->AddRectFilled(position_of(top_left), position_of(bottom_right), colour);
}

void Chart::dot(glm::dvec2 point, float radius, ImU32 colour) const {
    if (!x_.contains(point.x) || !y_.contains(point.y)) return;
    const ImVec2 centre = position_of(point);
    list_->AddRectFilled({centre.x - radius, centre.y - radius}, {centre.x + radius, centre.y + radius},
                         colour);
}

void Chart::draw_grid() const {
    const ImU32 line_colour = ImGui::GetColorU32(ImGuiCol_FrameBg);
    for (const Axis::Tick& tick : x_.ticks()) {
        vertical_line(tick.value, line_colour);
        label({std::round(position_of({tick.value, 0}).x), bottom_right_.y + em(0.2F)}, 0.5F, tick.label);
    }
    for (const Axis::Tick& tick : y_.ticks()) {
        const float row = std::round(position_of({0, tick.value}).y);
        list_->AddLine({top_left_.x, row}, {bottom_right_.x, row}, line_colour);
        label({top_left_.x - em(0.4F), row - em(0.5F)}, 1, tick.label);
    }
}

void Chart::draw_compact_frame() const {
    // The box is a little taller than the axes, so that a line along their edge stays inside it.
    const float top = top_left_.y - 2;
    const float bottom = bottom_right_.y + 2;
    list_->AddRectFilled({top_left_.x, top}, {bottom_right_.x, bottom}, IM_COL32(10, 13, 20, 255), em(0.2F));
    // The nearer a label is to an end, the further it shifts inwards.
    for (const Axis::Tick& tick : x_.ticks()) {
        const auto fraction = static_cast<float>(x_.fraction(tick.value));
        label({std::lerp(top_left_.x, bottom_right_.x, fraction), bottom + 2}, fraction, tick.label);
    }
    for (const Axis::Tick& tick : y_.ticks()) {
        const auto fraction = static_cast<float>(y_.fraction(tick.value));
        label({top_left_.x + 3, std::lerp(bottom - em(0.9F), top + 1, fraction)}, 0, tick.label);
    }
}

void Chart::label(ImVec2 position, float alignment, const std::string& text) const {
    position.x -= alignment * label_size_ / em(1) * ImGui::CalcTextSize(text.c_str()).x;
    list_->AddText(nullptr, label_size_, position, quiet_colour, text.c_str());
}

}  // namespace triptych
