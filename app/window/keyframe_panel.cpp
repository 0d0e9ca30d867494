// The Keyframes section of the side panel, and the commands that set keyframes.

#include <fmt/core.h>

#include "app/window/export_panels.hpp"
#include "app/window/theme.hpp"

namespace triptych {

void set_keyframe(UiState& ui, const std::vector<Edit>& values) {
    Player& player = *ui.player();
    player.go_to(player.target());
    ui.workbench.edit({{"keyframes", player.present().keyframes().with(player.target(), values)}});
}

void keyframe_camera(UiState& ui) {
    const Player& player = *ui.player();
    set_keyframe(ui, player.view().camera(player.draw_context(ui.view_size)));
    ui.workbench.tell(
        {fmt::format("The camera has a keyframe at step {}. Moving it at another step now sets one there.",
                     player.target())});
}

void draw_keyframes(UiState& ui) {
    Player& player = *ui.player();
    const Scene scene = player.present();  // a copy, since the buttons change it
    const Keyframes& keyframes = scene.keyframes();
    if (!section("Keyframes", false)) return;
    action_button(ui, "Keyframe the camera", "Keyframe the camera", -1);
    if (keyframes.tracks().empty()) paragraph("For a parameter, right-click its name.", quiet_colour);
    const std::vector<std::uint64_t> steps = keyframes.steps();
    for (const std::uint64_t step : steps) {
        if (!ImGui::IsRectVisible({1, ImGui::GetFrameHeight()})) {
            ImGui::Dummy({1, ImGui::GetFrameHeight()});
            continue;
        }
        std::string keys;
        bool eases = false;
        for (const Track& track : keyframes.tracks()) {
            const auto stop = std::ranges::lower_bound(track.keyframes, step, {}, &Track::Keyframe::step);
            if (stop == track.keyframes.end() || stop->step != step) continue;
            keys += fmt::format("\n{}: {:.40}", track.key, yaml::to_flow_text(*stop->value));
            eases |= stop->eases;
        }
        ImGui::PushID(std::to_string(step).c_str());
        if (button(fmt::format("Step {}", step).c_str(), {em(9), 0})) player.go_to(step);
        tooltip("Go to this keyframe's step." + keys);
        ImGui::SameLine();
        if (checkbox("Ease", &eases)) ui.workbench.edit({{"keyframes", keyframes.with_easing(step, eases)}});
        tooltip("The change towards this keyframe starts and ends gently.");
        ImGui::SameLine();
        if (button("Remove", {-1, 0})) ui.workbench.edit({{"keyframes", keyframes.without(step)}});
        ImGui::PopID();
    }
}

}  // namespace triptych
