// What lies over the world: its mouse input, notices, the help and the list of devices.

#include "app/commands/commands.hpp"
#include "app/scene/inputs.hpp"
#include "app/window/actions.hpp"
#include "app/window/imgui_backend.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "render/context.hpp"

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

void draw_notices(Desk& desk, const Area& area) {
    Workbench& workbench = desk.workbench;
    const std::optional<Notice>& notice = workbench.notice();
    if (notice && notice->kind == Notice::Kind::success && notice->age.seconds() > notice_seconds)
        workbench.dismiss_notice();
    const Player* loading = workbench.loading();
    const auto destination = desk.player() != nullptr ? desk.player()->destination() : std::nullopt;
    if (!notice && loading == nullptr && !destination) return;

    begin_floating("notice", {area.position.x + area.size.x / 2, area.position.y + em(1)}, {0.5F, 0},
                   std::clamp(area.size.x - em(2), em(16), em(40)));
    constexpr std::string_view patience =
        "OpenCL compiles each kernel at its first use, which can take a while.";
    if (destination) paragraph("Switching to " + *destination + "...");
    if (destination && destination->starts_with("opencl")) paragraph(patience, quiet_colour);
    if (loading != nullptr) {
        paragraph("Loading " + loading->scene().title() + "...");
        if (loading->device().kind == DeviceKind::opencl) paragraph(patience, quiet_colour);
        if (const double share = loading->scene().inputs().share_read; share > 0)
            ImGui::ProgressBar(static_cast<float>(share), {-1, 0});
        if (ImGui::Button("Cancel")) workbench.cancel_loading();
    }
    if (notice)
        paragraph(notice->text, std::array{text_colour, accent_colour, error_colour}.at(
                                    static_cast<std::size_t>(notice->kind)));
    if (notice && notice->kind != Notice::Kind::success) {
        const std::string offered = notice->offered_device;
        const bool accepts = !offered.empty() && ImGui::Button(("Go on with " + offered).c_str());
        if (!offered.empty()) ImGui::SameLine();
        if (ImGui::Button("Copy")) ImGui::SetClipboardText(notice->text.c_str());
        ImGui::SameLine();
        if (ImGui::Button("Close")) workbench.dismiss_notice();
        if (accepts) workbench.switch_device(offered);
    }
    ImGui::End();
}

void draw_help(Desk& desk) {
    if (desk.dialog != Dialog::help) return;
    const std::vector<Action> all = actions(desk);
    const float screen_width = ImGui::GetIO().DisplaySize.x;
    const std::size_t columns =
        std::clamp<std::size_t>(static_cast<std::size_t>(screen_width / em(24)), 1, all.size() > 44 ? 3 : 2);
    bool stays = true;
    begin_dialog("Keys and mouse", em(24) * static_cast<float>(columns), &stays);
    if (const Player* player = desk.player()) paragraph(player->scene().world().mouse_help);
    paragraph(
        "Drop a scene, or a picture saved here, on the window to open it. Ctrl+click a slider to type a "
        "value, and right-click a parameter's name to reset it.");
    ImGui::Separator();
    if (ImGui::BeginTable("keys", static_cast<int>(2 * columns), ImGuiTableFlags_SizingStretchProp)) {
        const std::size_t rows = (all.size() + columns - 1) / columns;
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
    if (!stays) desk.dialog = Dialog::none;
}

void draw_devices(Desk& desk) {
    if (desk.dialog != Dialog::devices) return;
    const std::string report = device_report(desk.workbench.devices()) + "drawing   " + gl_description() +
                               ", on " + SDL_GetCurrentVideoDriver();
    bool stays = true;
    begin_dialog("Devices and drivers", em(62), &stays);
    ImGui::PushFont(code_font());
    // The first column is ten letters wide, and the rest wraps beside it.
    for (std::string_view rest = report; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        paragraph(line.substr(0, 10), accent_colour);
        ImGui::SameLine();
        paragraph(line.substr(std::min<std::size_t>(10, line.size())));
    }
    ImGui::PopFont();
    if (ImGui::Button("Copy", {em(8.5F), 0})) ImGui::SetClipboardText(report.c_str());
    ImGui::End();
    if (!stays) desk.dialog = Dialog::none;
}

}  // namespace triptych
