// The keys that move the camera.
#include <algorithm>

#include "app/panels/asteroids/panels.hpp"
#include "app/window/tools.hpp"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

void switch_camera(UiState& ui) {
    const bool flies = ui.player()->present().choice<CameraMode>("view.camera") == CameraMode::fly;
    ui.workbench.edit({{"view.camera", yaml::scalar(flies ? "orbit" : "fly")}});
}

class Flight final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{
            Action{"Asteroids", "Orbit or fly", "C", SDLK_c, 0, true, switch_camera}};
        return table;
    }

    void update(UiState& ui, const Area& /*area*/, Gesture& /*gesture*/) override {
        const ImGuiIO& io = ImGui::GetIO();
        const Uint8* keys = SDL_GetKeyboardState(nullptr);
        const auto axis = [&](SDL_Scancode more, SDL_Scancode less) {
            return static_cast<double>(keys[more] - keys[less]);
        };
        const glm::dvec3 heading(axis(SDL_SCANCODE_D, SDL_SCANCODE_A), axis(SDL_SCANCODE_E, SDL_SCANCODE_Q),
                                 axis(SDL_SCANCODE_S, SDL_SCANCODE_W));
        // The first frame's time is that for which the window slept.
        const double seconds =
            ui.film_seconds.value_or(is_moving_ ? std::min(io.DeltaTime, 0.25F) : 1 / 60.0);
        is_moving_ = heading != glm::dvec3(0) && !io.WantTextInput && !io.KeyCtrl;
        if (!is_moving_ || seconds == 0) return;

        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const OrbitCamera camera = render_settings_of(context).camera;
        const double distance = (io.KeyShift ? 1.6 : 0.4) * camera.distance * seconds;
        ui.workbench.edit(edits_to_look_at(
            camera.target +
                distance * (heading.x * camera.right() + heading.y * camera.up() + heading.z * camera.back()),
            snapshot_of(context)));
    }

    [[nodiscard]] std::optional<double> wake_after_seconds() const override {
        return is_moving_ ? std::optional(0.0) : std::nullopt;
    }

private:
    bool is_moving_ = false;
};

}  // namespace

std::shared_ptr<Tools> make_flight() {
    return std::make_shared<Flight>();
}

}  // namespace triptych::asteroids
