#include "app/window/theme.hpp"

#include <algorithm>
#include <initializer_list>

#include "app/window/ui_report.hpp"

namespace triptych {

void apply_theme(float scale) {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale);

    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    paint(text_colour, {ImGuiCol_Text});
    paint(quiet_colour, {ImGuiCol_TextDisabled});
    paint(IM_COL32(21, 24, 32, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(29, 33, 44, 255), {ImGuiCol_Tab, ImGuiCol_MenuBarBg, ImGuiCol_PopupBg, ImGuiCol_Header,
                                      ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(IM_COL32(38, 44, 58, 255), {ImGuiCol_FrameBg});
    paint(IM_COL32(48, 57, 77, 255), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered,
                                      ImGuiCol_Separator, ImGuiCol_Border});
    paint(IM_COL32(66, 79, 107, 255),
          {ImGuiCol_TabActive, ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive});
    paint(IM_COL32(86, 103, 140, 255), {ImGuiCol_ButtonActive, ImGuiCol_TabHovered});
    paint(IM_COL32(62, 76, 106, 255), {ImGuiCol_SliderGrab});  // dark, since the value is written over it
    paint(IM_COL32(96, 118, 164, 255), {ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    paint(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
    paint(accent_colour, {ImGuiCol_CheckMark});
}

void paragraph(std::string_view text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(text.begin(), text.end());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void tooltip(std::string_view text) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    ImGui::TextUnformatted(text.begin(), text.end());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool selectable_text(std::string_view text, ImU32 colour) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::CalcTextSize(text.begin(), text.end()).x;
    const bool is_clicked =
        ImGui::Selectable("##text", false, 0, {std::max(width, ImGui::GetContentRegionAvail().x), 0});
    report_item(text);
    ImGui::GetWindowDrawList()->AddText(corner, colour, text.begin(), text.end());
    return is_clicked;
}

void begin_dialog(const char* title, float width, bool* is_open) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(width, screen.x), 0});
    ImGui::SetNextWindowSizeConstraints({0, 0}, screen);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin(title, is_open,
                 ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
}

void begin_floating(const char* name, ImVec2 position, ImVec2 pivot, float width) {
    ImGui::SetNextWindowPos(position, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSize({width, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin(
        name, nullptr,
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
}

bool begin_modal(const char* title, bool is_wanted) {
    if (is_wanted && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em(28), 0});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return false;
    if (!is_wanted) ImGui::CloseCurrentPopup();
    return true;
}

void begin_fixed(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(position);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoFocusOnAppearing);
}

}  // namespace triptych
