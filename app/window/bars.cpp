// The menu bar and the status bar.

#include <fmt/core.h>

#include <algorithm>

#include "app/window/actions.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"

namespace triptych {

void draw_recent_files(UiState& ui) {
    for (const std::filesystem::path& file : ui.settings.recent) {
        ImGui::PushID(&file);
        if (selectable_text(file.filename().string())) open_file(ui, file);
        tooltip(file.string());
        ImGui::PopID();
    }
    ImGui::Separator();
    if (menu_item("Forget these")) ui.settings.recent.clear();
}

bool draw_menu_bar(UiState& ui, Area& area) {
    if (!ImGui::BeginMainMenuBar()) return false;
    bool is_open = false;
    const std::vector<Action> all = actions(ui);
    std::vector<std::string_view> menus{"File", "Edit", "Run", "View", "Export", "Help"};
    for (const Action& action : all) {
        if (*action.menu != '\0' && std::ranges::find(menus, action.menu) == menus.end())
            menus.insert(menus.end() - 2, action.menu);
    }
    for (const std::string_view menu : menus) {
        if (!begin_menu(menu.begin())) continue;
        is_open = true;
        for (const Action& action : all) {
            if (action.menu == menu && menu_item(action.name, action.shortcut, action.is_possible(ui)))
                action.perform(ui);
            if (action.menu == menu && action.name == std::string_view("Open...") &&
                begin_menu("Open recent", !ui.settings.recent.empty())) {
                draw_recent_files(ui);
                ImGui::EndMenu();
            }
        }
        ImGui::EndMenu();
    }
    area.position.y += ImGui::GetWindowHeight();
    area.size.y -= ImGui::GetWindowHeight();
    ImGui::EndMainMenuBar();
    return is_open;
}

void draw_status_bar(const UiState& ui, Area& area) {
    const float height = std::round(em(1.7F));
    area.size.y -= height;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.8F), em(0.35F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {0, 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_MenuBarBg));
    begin_fixed("status", {area.position.x, area.position.y + area.size.y}, {area.size.x, height},
                ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);

    const auto field = [](const char* name, const std::string& value) {
        ImGui::TextDisabled("%s", name);
        ImGui::SameLine();
        ImGui::TextUnformatted(value.c_str());
        ImGui::SameLine(0, em(1.8F));
    };
    const DeviceInfo& device = ui.workbench.device();
    constexpr std::size_t longest_name = 36;
    field("Device", fmt::format("{}, {:.{}}{}", device.id, device.name, longest_name,
                                device.name.size() > longest_name ? "..." : ""));
    if (const Player* player = ui.player()) {
        field("To OpenGL", std::string(name_of(player->buffer().path(), device.kind)));
        const double rate = player->steps_per_second();
        field("Steps/s", fmt::format("{:.{}f}", rate, rate > 0 && rate < 10 ? 1 : 0));
        field("Frame", fmt::format("{:.1f} ms", 1000 * ui.frame_seconds));
        const std::uint64_t bytes = player->bytes_read_back();
        field("Read back", bytes < 10'000 ? fmt::format("{} B", bytes) : fmt::format("{} kB", bytes / 1000));
    }
    ImGui::End();
}

}  // namespace triptych
