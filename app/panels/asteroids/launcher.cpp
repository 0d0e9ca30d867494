// Adding bodies: by the mouse one at a time, and by the generator's count.
#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "app/panels/asteroids/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/asteroids/sim/launches.hpp"
#include "compute/asteroids/sim/settings.hpp"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

/// A launched body covers its arrow, or the way to the camera's target, in this many frames.
constexpr double frames_of_flight = 60;

/// The radius of a launched body at first, as a multiple of a typical body's.
constexpr float usual_size = 4;

/// The speed at which a body of the usual size digs a crater in a pile that its own gravity holds, or else 0.
/// The body then brings about as much energy as binds the pile, most of which friction takes.
double cratering_speed(const Scene& scene, const Snapshot& snapshot) {
    const Body& pile = snapshot.field;
    const double mass = snapshot.typical_mass * std::pow(usual_size, 3);
    if (!snapshot.has_soft_contacts || !scene.flag("gravity.mutual") || pile.radius == 0 || mass == 0)
        return 0;
    return sqrt(1.3 * snapshot.gravity * pile.mass / pile.radius * (pile.mass / mass));
}

constexpr double most_bodies = 8'000'000;

void set_count(UiState& ui, double count) {
    const Scene& scene = ui.player()->present();
    if (!scene.is_given("generator.count")) return;
    ui.workbench.edit(
        {{"generator.count", yaml::number(std::clamp(std::round(count), 1.0, double{max_bodies}))}});
}

void scale_count(UiState& ui, double factor) {
    const Scene& scene = ui.player()->present();
    if (scene.is_given("generator.count"))
        set_count(ui, std::min(factor * scene.real("generator.count"), most_bodies));
}

/// Where the ray through `point` meets the plane of the orbits, or else the one that faces the camera at its
/// target.
glm::dvec3 point_in_field(const OrbitCamera& camera, const Snapshot& snapshot, ViewOffset point) {
    const glm::dvec3 ray = camera.ray(point.right, point.up);
    if (snapshot.centre) {
        const double distance = (snapshot.centre->position[2] - camera.eye().z) / ray.z;
        if (distance > 0 && distance < 4 * camera.distance) return camera.eye() + distance * ray;
    }
    return camera.eye() - ray * camera.distance / glm::dot(ray, camera.back());
}

class Launcher final : public Tools {
public:
    [[nodiscard]] bool is_armed() const { return is_armed_; }

    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{
            Action{"Asteroids", "Launch bodies with the mouse, or stop", "L", SDLK_l, 0, true,
                   [](UiState& ui) {
                       bool& is_armed = tools_of<Launcher>(ui).is_armed_;
                       is_armed = !is_armed;
                   }},
            Action{"Asteroids", "Four times the bodies", "M", SDLK_m, 0, true,
                   [](UiState& ui) { scale_count(ui, 4); }},
            Action{"Asteroids", "A quarter of the bodies", "Shift+M", SDLK_m, KMOD_SHIFT, true,
                   [](UiState& ui) { scale_count(ui, 0.25); }}};
        return table;
    }

    void draw_sections(UiState& ui) override {
        draw_count(ui);
        begin_row("Launch (L)", "Click to shoot a body from the camera, or drag to place one and aim it.");
        ImGui::Checkbox("##launch", &is_armed_);
        if (!is_armed_) return;
        begin_row(
            "Its size",
            "The launched body's radius, as a multiple of a typical body's. Both have the same density.");
        ImGui::SliderFloat("##size", &size_, 0.5F, 100, "%.1f",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
        begin_row("Its speed",
                  "At 1 the launched body takes 60 frames to cover the arrow, or the way to the camera's "
                  "target. A shot at a rubble pile is then fast enough to dig a crater.");
        ImGui::SliderFloat("##speed", &speed_factor_, 0.1F, 10, "%.2f",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    }

    void update(UiState& ui, const Area& area, Gesture& gesture) override {
        if (!is_armed_) {
            start_.reset();
            return;
        }
        ImDrawList& overlay = *ImGui::GetWindowDrawList();
        draw_note("Click to shoot a body, or drag to place and aim one. L ends this.", area);
        if (ImGui::IsItemClicked(ImGuiMouseButton_Left) && !ImGui::GetIO().KeyShift) start_ = gesture.cursor;
        if (!start_) return;
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
            end_ = gesture.cursor;
            gesture.drag = {};
            draw_arrow(overlay, ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left], ImGui::GetMousePos());
            return;
        }
        launch(ui, *std::exchange(start_, std::nullopt), end_);
    }

private:
    /// Draws the slider of the generator's count. Loading again takes a while, so the count is set only when
    /// the slider is let go.
    void draw_count(UiState& ui) {
        const Scene& scene = ui.player()->present();
        if (!scene.is_given("generator.count")) return;
        if (!is_sliding_ && ui.workbench.loading() == nullptr) count_ = scene.real("generator.count");
        const std::array ends{100.0, most_bodies};
        begin_row("Bodies",
                  "How many to make. Changing it starts the run again.\nScene key: generator.count");
        ImGui::SliderScalar("##bodies", ImGuiDataType_Double, &count_, &ends.front(), &ends.back(), "%.0f",
                            ImGuiSliderFlags_Logarithmic);
        is_sliding_ = ImGui::IsItemActive();
        if (ImGui::IsItemDeactivatedAfterEdit()) set_count(ui, count_);
    }

    static void draw_arrow(ImDrawList& overlay, ImVec2 from, ImVec2 to) {
        overlay.AddCircle(from, em(0.4F), accent_colour, 0, 2);
        const glm::vec2 shaft(to.x - from.x, to.y - from.y);
        if (glm::length(shaft) < em(1)) return;
        const glm::vec2 along = glm::normalize(shaft) * em(0.4F);
        const ImVec2 neck{to.x - 2 * along.x, to.y - 2 * along.y};
        overlay.AddLine(from, neck, accent_colour, 2);
        overlay.AddTriangleFilled(to, {neck.x - along.y, neck.y + along.x},
                                  {neck.x + along.y, neck.y - along.x}, accent_colour);
    }

    void launch(UiState& ui, ViewOffset from, ViewOffset to) const {
        const Player& player = *ui.player();
        const DrawContext context = player.draw_context(ui.view_size);
        const Snapshot& snapshot = snapshot_of(context);
        const OrbitCamera camera = render_settings_of(context).camera;
        const double radius = size_ * snapshot.draw_list.typical_radius;
        glm::dvec3 position = point_in_field(camera, snapshot, from);
        glm::dvec3 goal = point_in_field(camera, snapshot, to);
        const bool is_shot = std::hypot(to.right - from.right, to.up - from.up) < 0.01;
        if (is_shot) {
            goal = position;
            // From below the line of sight, so that it does not hide its target.
            position =
                glm::mix(camera.eye(), goal, 0.3) - (0.05 * camera.distance + 1.5 * radius) * camera.up();
        }
        glm::dvec3 velocity =
            (goal - position) * double{speed_factor_} /
            (frames_of_flight * context.scene.real("dt") * context.scene.real("steps_per_frame"));
        if (const double speed = cratering_speed(context.scene, snapshot); is_shot && speed > 0)
            velocity = glm::normalize(velocity) * speed * double{speed_factor_};
        if (is_following(context.scene, snapshot)) {
            velocity += glm::make_vec3(snapshot.selected->body.velocity);
        } else if (snapshot.view_frame.centre) {
            velocity += glm::make_vec3(snapshot.planet(*snapshot.view_frame.centre).velocity);
        }
        if (const auto& box = snapshot.draw_list.box)
            position = glm::clamp(position, box->corner, box->corner + box->size);

        add_launch(ui, {{yaml::scalar("position"), node_of(position)},
                        {yaml::scalar("velocity"), node_of(velocity)},
                        {yaml::scalar("radius"), yaml::number(radius)},
                        {yaml::scalar("mass"), yaml::number(snapshot.typical_mass * std::pow(size_, 3))}});
    }

    bool is_armed_ = false;
    float size_ = usual_size;
    float speed_factor_ = 1;
    std::optional<ViewOffset> start_;
    ViewOffset end_;
    double count_ = 0;
    bool is_sliding_ = false;
};

}  // namespace

std::shared_ptr<Tools> make_launcher() {
    return std::make_shared<Launcher>();
}

void add_launch(UiState& ui, std::vector<yaml::Entry> keys) {
    const Player& player = *ui.player();
    const u64 step = player.is_playing() ? player.target() : player.shown_step();
    std::vector<yaml::SharedNode> launches = items_of(player.present(), "launches");
    // Those that are still to come belong to a future that this one replaces.
    launches.erase(
        std::ranges::find_if(launches,
                             [&](const yaml::SharedNode& other) { return step_of_launch(*other) > step; }),
        launches.end());
    keys.insert(keys.begin(), {yaml::scalar("step"), yaml::number(static_cast<double>(step))});
    launches.push_back(yaml::map(std::move(keys)));
    ui.workbench.edit({{"launches", yaml::list(std::move(launches))}});
}

bool tools_are_launching(const UiState& ui) {
    return tools_of<Launcher>(ui).is_armed();
}

}  // namespace triptych::asteroids
