#include "app/window/theme.hpp"

#include <initializer_list>

namespace triptych {

void apply_theme(float scale) {
    ImGui::StyleColorsDark();
    ImGuiStyle& style = ImGui::GetStyle();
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
    paint(IM_COL32(29, 33, 44, 255),
          {ImGuiCol_MenuBarBg, ImGuiCol_PopupBg, ImGuiCol_Header, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(IM_COL32(38, 44, 58, 255), {ImGuiCol_FrameBg});
    paint(IM_COL32(48, 57, 77, 255), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered,
                                      ImGuiCol_Separator, ImGuiCol_Border});
    paint(IM_COL32(66, 79, 107, 255),
          {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive});
    paint(IM_COL32(86, 103, 140, 255), {ImGuiCol_ButtonActive});
    paint(IM_COL32(72, 88, 122, 255), {ImGuiCol_SliderGrab});  // dark, since the value is written over it
    paint(IM_COL32(96, 118, 164, 255), {ImGuiCol_SliderGrabActive});
    paint(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
    paint(accent_colour, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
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

void begin_fixed(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(position);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoFocusOnAppearing);
}

}  // namespace triptych
