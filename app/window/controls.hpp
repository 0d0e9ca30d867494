// ImGui's labelled controls. Panels use these, since they also enter their label in the UI report.
#pragma once

#include "app/window/ui_report.hpp"

namespace triptych {

bool button(const char* label, ImVec2 size = {});
bool small_button(const char* label);
bool checkbox(const char* label, bool* is_on);
bool selectable(const char* label, bool is_selected = false, ImGuiSelectableFlags flags = 0);
bool menu_item(const char* label, const char* shortcut = nullptr, bool is_enabled = true);
/// If it returns true, call `ImGui::EndMenu`.
bool begin_menu(const char* label, bool is_enabled = true);
/// If it returns true, call `ImGui::EndTabItem`.
bool begin_tab(const char* label, ImGuiTabItemFlags flags = 0);
/// A heading of the side panel that folds. Returns whether it is open.
bool section(const char* label, bool starts_open = true);

}  // namespace triptych
