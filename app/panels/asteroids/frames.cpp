// The choice of the view's frame of reference, and the keys for labels and trails.
#include "app/panels/asteroids/panels.hpp"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

/// Changes the frame of the view, and the camera's keys with it, so that the picture does not jump. A view
/// that begins to move with a planet looks at it.
void change_frame(UiState& ui, std::optional<u32> centre, std::optional<u32> turns_with) {
    const DrawContext context = ui.player()->draw_context(ui.view_size);
    Snapshot snapshot = snapshot_of(context);
    const OrbitCamera camera = render_settings_of(context).camera;
    ViewFrame& frame = snapshot.view_frame;
    const bool has_new_centre = centre && centre != frame.centre;
    frame = {centre, turns_with, frame.hub};
    frame.move([&](u32 id) { return snapshot.planet(id); });
    snapshot.draw_list.turn = glm::degrees(frame.angle);

    const auto name_of = [&](std::optional<u32> id) {
        return id ? yaml::scalar(snapshot.title_of(*id)) : nullptr;
    };
    std::vector<Edit> edits{{"view.center", name_of(centre)},
                            {"view.turn_with", name_of(turns_with)},
                            edit_of_yaw(camera.yaw, snapshot)};
    if (has_new_centre || !is_following(context.scene, snapshot))
        std::ranges::move(edits_to_look_at(has_new_centre ? frame.origin : camera.target, snapshot),
                          std::back_inserter(edits));
    ui.workbench.edit(edits);
}

/// Turns the view with the selected planet, or else with the heaviest, or stops turning it.
void toggle_turning(UiState& ui) {
    const Snapshot& snapshot = snapshot_of(ui.player()->draw_context(ui.view_size));
    const bool is_planet = snapshot.selected &&
                           snapshot.selected_id - snapshot.body_names->first_planet < snapshot.planets.size();
    const std::optional<u32> planet = is_planet ? snapshot.selected_id : snapshot.heaviest_planet();
    if (!planet) {
        ui.workbench.tell({"This scene has no planet to turn with."});
        return;
    }
    change_frame(ui, snapshot.view_frame.centre, snapshot.view_frame.turns_with ? std::nullopt : planet);
}

void cycle_trails(UiState& ui) {
    const auto trails = ui.player()->present().choice<Trails>("view.trails");
    const char* next = trails == Trails::selected ? "all" : (trails == Trails::all ? "off" : "selected");
    ui.workbench.edit({{"view.trails", yaml::scalar(next)}});
}

class Frames final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{
            Action{"Asteroids", "Turn the view with a planet, or stop", "V", SDLK_v, 0, true, toggle_turning},
            Action{"Asteroids", "More trails, or none", "T", SDLK_t, 0, true, cycle_trails},
            Action{"Asteroids", "Show or hide the labels", "I", SDLK_i, 0, true,
                   [](UiState& ui) { toggle_flag(ui, "view.labels"); }}};
        return table;
    }

    void draw_sections(UiState& ui) override {
        const Snapshot& snapshot = snapshot_of(ui.player()->draw_context(ui.view_size));
        if (snapshot.planets.empty() || !section("Frame of reference")) return;
        ViewFrame frame = snapshot.view_frame;
        begin_row("Move with", "The camera and the trails move with this planet.\nScene key: view.center");
        bool has_changed = choose_planet("##centre", "Nothing", frame.centre, snapshot);
        begin_row("Turn with (V)",
                  "The camera and the trails turn with this planet.\nScene key: view.turn_with");
        has_changed |= choose_planet("##turning", "Nothing", frame.turns_with, snapshot);
        if (has_changed) change_frame(ui, frame.centre, frame.turns_with);
    }
};

}  // namespace

std::shared_ptr<Tools> make_frames() {
    return std::make_shared<Frames>();
}

}  // namespace triptych::asteroids
