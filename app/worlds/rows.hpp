// Rows of equally wide items, for the worlds' panels.
#pragma once

#include <cmath>

#include "app/window/panels.hpp"

namespace triptych {

/// The width of one of `count` items that fill a row.
inline float share_of_row(int count) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count) - gap);
}

/// Each button is a label and the name of its action.
inline void action_row(Desk& desk, std::initializer_list<std::pair<const char*, const char*>> buttons) {
    const float width = share_of_row(static_cast<int>(buttons.size()));
    for (const auto& button : buttons) {
        if (&button != buttons.begin()) ImGui::SameLine();
        action_button(desk, button.first, button.second, width);
    }
}

}  // namespace triptych
