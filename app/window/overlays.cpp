// What lies over the world: its mouse input, and notices.

#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"

namespace triptych {
namespace {

constexpr double notice_seconds = 6;

}  // namespace

ImU32 notice_colour(Notice::Kind kind) {
    if (kind == Notice::Kind::success) return text_colour;
    return kind == Notice::Kind::warning ? accent_colour : error_colour;
}

void take_world_input(UiState& ui, const Area& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_fixed("world", area.position, area.size,
                ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                    ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("world", area.size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    report_item("World");
    const ImGuiIO& io = ImGui::GetIO();
    const auto in_view_heights = [&](float x, float y) {
        return ViewOffset{x / area.size.y, -y / area.size.y};
    };
    Gesture gesture;
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        gesture.cursor = in_view_heights(io.MousePos.x - area.position.x - area.size.x / 2,
                                         io.MousePos.y - area.position.y - area.size.y / 2);
        gesture.wheel = io.MouseWheel;
        ui.cursor = gesture.cursor;
    }
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
        gesture.drag = in_view_heights(io.MouseDelta.x, io.MouseDelta.y);
        gesture.is_secondary = !ImGui::IsMouseDown(ImGuiMouseButton_Left) || io.KeyShift;
    }
    for (const std::shared_ptr<Tools>& tools : ui.tools) tools->update(ui, area, gesture);
    ImGui::End();

    if (gesture.wheel == 0 && gesture.drag.right == 0 && gesture.drag.up == 0) return;
    const Player& player = *ui.player();
    ui.workbench.edit(player.view().navigate(player.draw_context(ui.view_size), gesture));
}

void draw_note(const std::string& note, const Area& area) {
    const float wrap = area.size.x - em(3);
    const ImVec2 size = ImGui::CalcTextSize(note.c_str(), nullptr, false, wrap);
    const ImVec2 corner{std::round(area.position.x + (area.size.x - size.x) / 2),
                        std::round(area.position.y + area.size.y - size.y - em(1.2F))};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({corner.x - em(0.6F), corner.y - em(0.4F)},
                       {corner.x + size.x + em(0.6F), corner.y + size.y + em(0.4F)},
                       ImGui::GetColorU32(ImGuiCol_WindowBg), em(0.3F));
    list.AddText(nullptr, 0, corner, accent_colour, note.c_str(), nullptr, wrap);
}

void draw_notices(UiState& ui, const Area& area) {
    Workbench& workbench = ui.workbench;
    const std::optional<Notice>& notice = workbench.notice();
    if (notice && notice->kind == Notice::Kind::success && notice->age.seconds() > notice_seconds)
        workbench.dismiss_notice();
    const Scene* loading = workbench.loading();
    const std::optional<std::string> compiling = workbench.compiling();
    const auto destination = ui.player() != nullptr ? ui.player()->destination() : std::nullopt;
    if (!notice && loading == nullptr && !destination && !compiling) return;

    begin_floating("notice", {area.position.x + area.size.x / 2, area.position.y + em(1)}, {0.5F, 0},
                   std::clamp(area.size.x - em(2), em(16), em(40)));
    if (destination) paragraph("Switching to " + *destination + "...");
    if (loading != nullptr) paragraph("Loading " + loading->title() + "...");
    if (compiling) paragraph(*compiling, quiet_colour);
    if (loading != nullptr) {
        if (const double progress = workbench.fraction_loaded(); progress > 0)
            ImGui::ProgressBar(static_cast<float>(progress), {-1, 0});
        if (button("Cancel")) workbench.cancel_loading();
    }
    if (notice) paragraph(notice->text, notice_colour(notice->kind));
    if (notice && notice->kind != Notice::Kind::success) {
        const std::string offered = notice->offered_device;
        const bool accepts = !offered.empty() && button(("Go on with " + offered).c_str());
        if (!offered.empty()) ImGui::SameLine();
        if (button("Copy")) ImGui::SetClipboardText(notice->text.c_str());
        ImGui::SameLine();
        if (button("Close")) workbench.dismiss_notice();
        if (accepts) workbench.switch_device(offered);
    }
    ImGui::End();
}

}  // namespace triptych
