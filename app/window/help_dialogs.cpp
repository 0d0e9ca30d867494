// The dialogs of the Help menu.

#include <algorithm>

#include "app/window/actions.hpp"
#include "app/window/imgui_backend.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/common/lines.hpp"
#include "compute/device/advice.hpp"
#include "render/context.hpp"

namespace triptych {

void draw_help(UiState& ui) {
    if (ui.dialog != Dialog::help) return;
    const std::vector<Action> all = actions(ui);
    const float screen_width = ImGui::GetIO().DisplaySize.x;
    const std::size_t columns =
        std::clamp<std::size_t>(static_cast<std::size_t>(screen_width / em(24)), 1, all.size() > 44 ? 3 : 2);
    bool is_open = true;
    begin_dialog("Keys and mouse", em(24) * static_cast<float>(columns), &is_open);
    if (const Player* player = ui.player()) paragraph(ui.panels_of(player->scene().schema()).mouse_help);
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
    if (!is_open) ui.dialog = Dialog::none;
}

void draw_devices(UiState& ui) {
    if (ui.dialog != Dialog::devices) return;
    const std::string report = device_report(ui.workbench.devices()) + "drawing   " + gl_description() +
                               ", on " + SDL_GetCurrentVideoDriver();
    bool is_open = true;
    begin_dialog("Devices and drivers", em(62), &is_open);
    ImGui::PushFont(code_font());
    // The first column is ten characters wide, and the rest wraps beside it.
    for (std::string_view rest = report; !rest.empty();) {
        const std::string_view line = take_line(rest);
        paragraph(line.substr(0, 10), accent_colour);
        ImGui::SameLine();
        paragraph(line.substr(std::min<std::size_t>(10, line.size())));
    }
    ImGui::PopFont();
    if (button("Copy", {em(8.5F), 0})) ImGui::SetClipboardText(report.c_str());
    ImGui::End();
    if (!is_open) ui.dialog = Dialog::none;
}

}  // namespace triptych
