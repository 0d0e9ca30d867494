// The rows, headings and buttons that the window's panels and the worlds' are made of.

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "app/window/actions.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"

namespace triptych {
namespace {

constexpr float widget_column = 11.2F;

}  // namespace

void draw_fact_table(const char* id, std::span<const Fact> facts) {
    if (!ImGui::BeginTable(id, 2)) return;
    ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthFixed, em(9.2F));
    for (const Fact& fact : facts) {
        ImGui::TableNextColumn();
        paragraph(fact.name, quiet_colour);
        ImGui::TableNextColumn();
        paragraph(fact.value);
    }
    ImGui::EndTable();
}

void action_button(UiState& ui, const char* label, std::string_view name, float width) {
    const Action action = action_named(ui, name);
    if (button(label, {width, 0})) action.perform(ui);
    tooltip(fmt::format("{} ({})", action.name, action.shortcut));
}

float item_width_for(int count) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count) - gap);
}

void action_row(UiState& ui, std::initializer_list<std::pair<const char*, const char*>> buttons) {
    const float width = item_width_for(static_cast<int>(buttons.size()));
    for (const auto& entry : buttons) {
        if (&entry != buttons.begin()) ImGui::SameLine();
        action_button(ui, entry.first, entry.second, width);
    }
}

std::optional<double> number_slider(double value, Parameter::Range ends, bool is_integer,
                                    std::string_view unit) {
    const bool is_logarithmic = ends.min > 0 && ends.max >= 100 * ends.min;
    // A logarithmic slider cannot cross zero, so a negative value gets its mirror image.
    if (is_logarithmic && value < 0) ends = {-ends.max, -ends.min};
    std::string format = is_integer ? "%.0f" : "%.4g";
    if (is_integer && value == 1 && unit.ends_with('s')) unit.remove_suffix(1);
    // Units such as "a fraction" describe a plain number, and are left to the tooltip.
    if (!unit.empty() && !unit.starts_with("a ")) format.append(unit == "°" ? "" : " ").append(unit);
    // What is typed counts once it is complete: on the way to 1e-60 lie 1 and 1e-6. Until then it waits in
    // ImGui's storage.
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const std::array ids{ImGui::GetID("typed low"), ImGui::GetID("typed high"), ImGui::GetID("is typed")};
    const bool was_typed = storage.GetBool(ids[2]);
    if (was_typed) value = std::bit_cast<double>(std::array{storage.GetInt(ids[0]), storage.GetInt(ids[1])});
    const bool has_changed =
        ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &ends.min, &ends.max, format.c_str(),
                            is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    if (!has_changed && !was_typed) return std::nullopt;
    const bool is_typing = ImGui::IsItemActive() && ImGui::GetIO().WantTextInput;
    storage.SetBool(ids[2], is_typing);
    for (std::size_t half = 0; half < 2; ++half)
        storage.SetInt(ids.at(half), std::bit_cast<std::array<int, 2>>(value).at(half));
    return is_typing ? std::nullopt : std::optional(is_integer ? std::round(value) : value);
}

void draw_unit(std::string_view unit) {
    if (unit.empty() || ImGui::IsItemActive()) return;
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec2 corner{
        ImGui::GetItemRectMax().x - padding.x - ImGui::CalcTextSize(unit.begin(), unit.end()).x,
        ImGui::GetItemRectMin().y + padding.y};
    ImGui::GetWindowDrawList()->AddText(corner, quiet_colour, unit.begin(), unit.end());
}

void begin_row(std::string_view label, std::string_view help) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.begin(), label.end());
    tooltip(help);
    ImGui::SameLine(em(widget_column));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    report_rectangle(label, corner,
                     {corner.x + ImGui::GetContentRegionAvail().x, corner.y + ImGui::GetFrameHeight()});
    ImGui::SetNextItemWidth(-1);
}

bool begin_resettable_row(std::string_view label, std::string_view help, bool has_changed) {
    begin_row(label, help);
    ImGui::OpenPopupOnItemClick("row");
    if (!has_changed) return false;
    ImGui::SameLine(em(widget_column - 1.15F));
    ImGui::TextColored(ImColor(accent_colour), "↺");
    tooltip("Reset to the scene's value.");
    const bool resets = ImGui::IsItemClicked();
    ImGui::SameLine(em(widget_column));
    ImGui::SetNextItemWidth(-1);
    return resets;
}

}  // namespace triptych
