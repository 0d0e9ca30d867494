#include "app/window/controls.hpp"

namespace triptych {
namespace {

/// Reports the control that has just been drawn, and passes its result on. ImGui shows a label up to "##".
bool reported(std::string_view label, bool result) {
    label = label.substr(0, label.find("##"));
    if (!label.empty()) report_item(label);
    return result;
}

}  // namespace

bool button(const char* label, ImVec2 size) {
    return reported(label, ImGui::Button(label, size));
}

bool small_button(const char* label) {
    return reported(label, ImGui::SmallButton(label));
}

bool checkbox(const char* label, bool* is_on) {
    return reported(label, ImGui::Checkbox(label, is_on));
}

bool selectable(const char* label, bool is_selected, ImGuiSelectableFlags flags) {
    return reported(label, ImGui::Selectable(label, is_selected, flags));
}

bool menu_item(const char* label, const char* shortcut, bool is_enabled) {
    return reported(label, ImGui::MenuItem(label, shortcut, false, is_enabled));
}

// An open menu is the current window, in which its own title does not lie.
bool begin_menu(const char* label, bool is_enabled) {
    return ImGui::BeginMenu(label, is_enabled) || reported(label, false);
}

bool begin_tab(const char* label, ImGuiTabItemFlags flags) {
    return reported(label, ImGui::BeginTabItem(label, nullptr, flags));
}

bool section(const char* label, bool starts_open) {
    ImGui::Spacing();
    return reported(label, ImGui::CollapsingHeader(label, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0));
}

}  // namespace triptych
