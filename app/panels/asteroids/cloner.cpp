// Cloning the selected body into a cloud of nearby orbits.
#include "app/panels/asteroids/panels.hpp"
#include "app/window/theme.hpp"
#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/launches.hpp"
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
        action_button(ui, "Clone", "Clone it into a cloud", width);
        const auto slider = [&](const char* help, double value, Parameter::Range ends,
                                std::string_view unit) {
            ImGui::SameLine();
            ImGui::SetNextItemWidth(width);
            ImGui::PushID(help);
            const std::optional<double> entered = number_slider(value, ends, ends.min >= 1, unit);
            ImGui::PopID();
            tooltip(help);
            return entered;
        };
        if (const auto count = slider("How many massless clones to add.", count_, {10, 5000}, "clones"))
            count_ = std::clamp<double>(*count, 1, max_added_bodies);
        if (const auto spread =
                slider("The spread of the clones' positions and velocities, in parts per million of the "
                       "body's distance and speed. Until you set it, it suits the view.",
                       1e6 * spread_in(ui), {0.1, 1e5}, "ppm"))
            spread_ = std::clamp(*spread / 1e6, 0.0, 1.0);
    }

private:
    /// The user's spread, or else one that makes a small cloud in the present view.
    [[nodiscard]] double spread_in(const UiState& ui) const {
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const DrawList& draw_list = snapshot_of(context).draw_list;
        const double distance = glm::distance(draw_list.selected.value_or(Highlight{}).position,
                                              glm::make_vec3(draw_list.hub.position));
        const double fitting =
            std::clamp(0.01 * render_settings_of(context).camera.distance / distance, 1e-9, 0.005);
        const double decade = std::pow(10, floor(std::log10(fitting)));
        return spread_.value_or(decade * std::round(fitting / decade));
    }

    void clone(UiState& ui) const {
        if (!has_body_to_clone(ui)) {
            ui.workbench.tell({"First select a small body that orbits an attractor."});
            return;
        }
        const Snapshot& snapshot = snapshot_of(ui.player()->draw_context(ui.view_size));
        add_launch(ui, {{yaml::scalar("clone"), yaml::number(snapshot.selected_id)},
                        {yaml::scalar("count"), yaml::number(count_)},
                        {yaml::scalar("spread"), yaml::number(spread_in(ui))}});
    }

    double count_ = 500;
    std::optional<double> spread_;
};

}  // namespace

void draw_cloning_row(UiState& ui) {
    tools_of<Cloner>(ui).draw_row(ui);
}

std::shared_ptr<Tools> make_cloner() {
    return std::make_shared<Cloner>();
}

}  // namespace triptych::asteroids
