// What lies over the world: its mouse input, notices and the help.

#include "app/window/actions.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"

namespace triptych {
namespace {

constexpr double notice_seconds = 6;

}  // namespace

void take_world_input(Desk& desk, const Area& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_fixed("world", area.position, area.size,
                ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                    ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("world", area.size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    const ImGuiIO& io = ImGui::GetIO();
    const auto in_view_heights = [&](float x, float y) {
        return ViewOffset{x / area.size.y, -y / area.size.y};
    };
    Gesture gesture;
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        gesture.cursor = in_view_heights(io.MousePos.x - area.position.x - area.size.x / 2,
                                         io.MousePos.y - area.position.y - area.size.y / 2);
        gesture.wheel = io.MouseWheel;
        desk.cursor = gesture.cursor;
    }
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
        gesture.drag = in_view_heights(io.MouseDelta.x, io.MouseDelta.y);
        gesture.is_secondary = !ImGui::IsMouseDown(ImGuiMouseButton_Left) || io.KeyShift;
    }
    for (const std::shared_ptr<Tools>& tools : desk.tools) tools->update(desk, area, gesture);
    ImGui::End();

    if (gesture.wheel == 0 && gesture.drag.right == 0 && gesture.drag.up == 0) return;
    const Player& player = *desk.player();
    desk.workbench.edit(player.view().navigate(player.sight(desk.view_size), gesture));
}

void draw_notices(Desk& desk, const Area& area) {
    Workbench& workbench = desk.workbench;
    const std::optional<Notice>& notice = workbench.notice();
    if (notice && notice->kind == Notice::Kind::success && notice->age.seconds() > notice_seconds)
        workbench.dismiss_notice();
    const Player* loading = workbench.loading();
    const auto destination = desk.player() != nullptr ? desk.player()->destination() : std::nullopt;
    if (!notice && loading == nullptr && !destination) return;

    const float width = std::min(em(40), area.size.x - em(2));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    begin_fixed("notice", {area.position.x + (area.size.x - width) / 2, area.position.y + em(1)}, {width, 0});
    ImGui::PopStyleVar(2);
    constexpr std::string_view patience =
        "OpenCL compiles each kernel at its first use, which can take a while.";
    if (destination) paragraph("Switching to " + *destination + "...");
    if (destination && destination->starts_with("opencl")) paragraph(patience, quiet_colour);
    if (loading != nullptr) {
        paragraph("Loading " + loading->scene().title() + "...");
        if (loading->device().kind == DeviceKind::opencl) paragraph(patience, quiet_colour);
        if (ImGui::Button("Cancel")) workbench.cancel_loading();
    }
    if (notice)
        paragraph(notice->text, std::array{text_colour, accent_colour, error_colour}.at(
                                    static_cast<std::size_t>(notice->kind)));
    if (notice && notice->kind != Notice::Kind::success) {
        if (ImGui::Button("Copy")) ImGui::SetClipboardText(notice->text.c_str());
        ImGui::SameLine();
        if (ImGui::Button("Close")) workbench.dismiss_notice();
    }
    ImGui::End();
}

void draw_help(Desk& desk, const Area& area) {
    if (!desk.shows_help) return;
    ImGui::SetNextWindowPos({area.position.x + area.size.x / 2, area.position.y + area.size.y / 2},
                            ImGuiCond_Always, {0.5F, 0.5F});
    const std::vector<Action> all = actions(desk);
    const int columns = all.size() > 30 ? 2 : 1;
    ImGui::SetNextWindowSize({em(columns == 1 ? 28 : 50), 0});
    ImGui::SetNextWindowSizeConstraints({0, 0}, ImGui::GetIO().DisplaySize);
    ImGui::Begin("Keys and mouse", &desk.shows_help,
                 ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    if (const Player* player = desk.player()) paragraph(player->scene().world().mouse_help);
    paragraph(
        "Drop a scene, or a picture saved here, on the window to open it. Ctrl+click a slider to type a "
        "value.");
    ImGui::Separator();
    if (ImGui::BeginTable("keys", 2 * columns, ImGuiTableFlags_SizingStretchProp)) {
        const std::size_t rows =
            (all.size() + static_cast<std::size_t>(columns) - 1) / static_cast<std::size_t>(columns);
        for (std::size_t row = 0; row < rows; ++row) {
            ImGui::TableNextRow();
            for (std::size_t i = row; i < all.size(); i += rows) {
                ImGui::TableNextColumn();
                ImGui::TextColored(ImColor(accent_colour), "%s", all[i].shortcut);
                ImGui::TableNextColumn();
                ImGui::TextUnformatted(all[i].name);
            }
        }
        ImGui::EndTable();
    }
    ImGui::End();
}

}  // namespace triptych
