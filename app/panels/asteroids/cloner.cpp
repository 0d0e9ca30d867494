// Cloning the selected body into a cloud of nearby orbits.
#include "app/panels/asteroids/panels.hpp"
#include "app/window/theme.hpp"
#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/settings.hpp"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

bool has_body_to_clone(const UiState& ui) {
    const Snapshot& snapshot = snapshot_of(ui.player()->draw_context(ui.view_size));
    return snapshot.centre && snapshot.selected && !is_gone(&snapshot.selected->body) &&
           !snapshot.draw_list.is_globe(snapshot.selected_id);
}

class Cloner final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{Action{"Asteroids", "Clone it into a cloud", "X", SDLK_x, 0, true,
                                                 [](UiState& ui) { tools_of<Cloner>(ui).clone(ui); }}};
        return table;
    }

    void draw_row(UiState& ui) {
        if (!has_body_to_clone(ui)) return;
        const float width = item_width_for(3);
        const auto slider = [&](const char* help, double& value, Parameter::Range ends,
                                std::string_view unit) {
            const bool is_count = ends.min >= 1;
            ImGui::SameLine();
            ImGui::SetNextItemWidth(width);
            ImGui::PushID(help);
            if (const auto entered = number_slider(value, ends, is_count, unit))
                value = std::clamp(*entered, is_count ? 1 : 0.0, is_count ? max_added_bodies : 1.0);
            ImGui::PopID();
            tooltip(help);
        };
        action_button(ui, "Clone", "Clone it into a cloud", width);
        slider("How many massless clones to add.", count_, {10, 5000}, "clones");
        slider(
            "The spread of the clones' positions and velocities, as a fraction of the body's distance and "
            "speed.",
            spread_, {1e-6, 0.1}, "");
    }

private:
    void clone(UiState& ui) const {
        if (!has_body_to_clone(ui)) {
            ui.workbench.tell({"First select a small body that orbits an attractor."});
            return;
        }
        const Snapshot& snapshot = snapshot_of(ui.player()->draw_context(ui.view_size));
        add_launch(ui, {{yaml::scalar("clone"), yaml::number(snapshot.selected_id)},
                        {yaml::scalar("count"), yaml::number(count_)},
                        {yaml::scalar("spread"), yaml::number(spread_)}});
    }

    double count_ = 500;
    double spread_ = 0.002;
};

}  // namespace

void draw_cloning_row(UiState& ui) {
    tools_of<Cloner>(ui).draw_row(ui);
}

std::shared_ptr<Tools> make_cloner() {
    return std::make_shared<Cloner>();
}

}  // namespace triptych::asteroids
