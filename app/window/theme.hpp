// The panels' colours and sizes, and helpers for text and for ImGui windows.
#pragma once

#include <imgui.h>

#include <string_view>

namespace triptych {

constexpr ImU32 accent_colour = IM_COL32(255, 190, 80, 255);
constexpr ImU32 error_colour = IM_COL32(255, 130, 120, 255);
constexpr ImU32 quiet_colour = IM_COL32(140, 150, 168, 255);
constexpr ImU32 record_colour = IM_COL32(255, 84, 84, 255);
constexpr ImU32 text_colour = IM_COL32(226, 230, 238, 255);

void apply_theme(float scale);

/// Lengths in the panels are multiples of the font's size.
inline float em(float count) {
    return count * ImGui::GetFontSize();
}

/// Wrapped text. It is never read as a format or a label, so users' text stays text.
void paragraph(std::string_view text, ImU32 colour = text_colour);
/// Shows the text while the pointer is over the last item.
void tooltip(std::string_view text);

/// One line that can be clicked, and whose text stays text. Push an id first.
bool selectable_text(std::string_view text, ImU32 colour = text_colour);

/// Begins a window in the middle of the screen, as tall as what it holds. End it with `ImGui::End`.
void begin_dialog(const char* title, float width, bool* is_open);
/// Begins a small window over the world, with the point `pivot` of it, from 0 to 1, at `position`. A width of
/// 0 fits what it holds.
void begin_floating(const char* name, ImVec2 position, ImVec2 pivot, float width = 0);
/// Begins a dialog that blocks all else, and closes once it is not wanted. If that returns true, end it with
/// `ImGui::EndPopup`.
bool begin_modal(const char* title, bool is_wanted);
/// Begins a window that cannot be moved, at a position in the layout. End it with `ImGui::End`.
void begin_fixed(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);

}  // namespace triptych
