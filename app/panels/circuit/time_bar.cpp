// The studio's timeline, under the circuit.

#include <fmt/core.h>

#include "app/panels/circuit/tabs.hpp"
#include "app/panels/circuit/widgets.hpp"

namespace triptych::circuit {

void TimeBar::draw(Studio& studio, Area& area) {
    const float height = std::round(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y);
    area.size.y -= height;
    begin_fixed("timeline", {area.position.x, area.position.y + area.size.y}, {area.size.x, height},
                ImGuiWindowFlags_NoScrollbar);
    Player& player = studio.player();
    const u64 shown = studio.draw_context().frame.step;
    const std::vector<CircuitEdit>& edits = studio.document.editor().edits();
    furthest_ = std::max(
        {furthest_, std::min(shown, player.target()), edits.empty() ? 0 : edits.back().change->step});

    ImGui::PushButtonRepeat(true);
    action_button(studio.ui, "<", "One step back", em(2));
    ImGui::SameLine();
    action_button(studio.ui, ">", "One step", em(2));
    ImGui::PopButtonRepeat();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    const u64 first = 0;
    const u64 last = std::max<u64>(furthest_, 100);
    u64 step = player.is_seeking() ? std::min(player.target(), last) : shown;
    const std::string label = player.has_goal()
                                  ? fmt::format("Step {}, looking for the goal; Space stops", step)
                                  : fmt::format("Step {} of {}", step, furthest_);
    if (ImGui::SliderScalar("##step", ImGuiDataType_U64, &step, &first, &last, label.c_str(),
                            ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
        player.go_to(step);
    tooltip("Drag to any step that the run has been at. The marks are your changes.");

    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    float marked = 0;
    const auto mark = [&](u64 at) {
        const float x = std::round(std::lerp(low.x + em(0.4F), high.x - em(0.4F),
                                             static_cast<float>(at) / static_cast<float>(last)));
        if (at != 0 && at <= last && std::exchange(marked, x) != x)
            ImGui::GetWindowDrawList()->AddRectFilled({x - 1, high.y - em(0.3F)}, {x + 1, high.y},
                                                      accent_colour);
    };
    for (const CircuitEdit& edit : edits) mark(edit.change->step);
    for (const JournalEntry& entry : player.scene().journal()) mark(entry.step);
    ImGui::End();
}

}  // namespace triptych::circuit
