// Picking, finding, inspecting and following a body.
#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "app/panels/asteroids/panels.hpp"
#include "app/window/panels.hpp"
#include "app/window/theme.hpp"
#include "app/window/tools.hpp"
#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/text.hpp"
#include "render/asteroids/renderer.hpp"
#include "render/asteroids/view.hpp"

namespace triptych::asteroids {
namespace {

constexpr double picking_pixels = 9;

/// Stops following the selected body, and leaves the camera where it is.
void stop_following(UiState& ui) {
    const DrawContext context = ui.player()->draw_context(ui.view_size);
    if (is_following(context.scene, snapshot_of(context)))
        ui.workbench.edit(edits_to_look_at(render_settings_of(context).camera.target, snapshot_of(context)));
}

void select_body(UiState& ui, std::optional<u32> id) {
    stop_following(ui);
    ui.workbench.edit({{"view.select", id ? yaml::number(*id) : nullptr}});
}

void toggle_following(UiState& ui) {
    const Scene& scene = ui.player()->present();
    if (!scene.find("view.select")) return;
    scene.flag("view.follow") ? stop_following(ui)
                              : ui.workbench.edit({{"view.follow", yaml::scalar("true")}});
}

void come_close(UiState& ui) {
    const DrawContext context = ui.player()->draw_context(ui.view_size);
    const Snapshot& snapshot = snapshot_of(context);
    if (!snapshot.selected) return;
    const double radius = snapshot.selected->body.radius;
    const bool is_globe = snapshot.draw_list.is_globe(snapshot.selected_id);
    const double drawn = (radius > 0 ? radius : snapshot.draw_list.typical_radius) *
                         (is_globe ? 1 : context.scene.real("view.body_scale"));
    // From where the sun lights it at a slant.
    const auto star = std::ranges::find_if(snapshot.draw_list.globes, &Globe::is_star);
    const glm::dvec3 to_sun = star != snapshot.draw_list.globes.end()
                                  ? star->position - glm::make_vec3(snapshot.selected->body.position)
                                  : render_settings_of(context).to_sun;
    const auto globe = std::ranges::find(snapshot.draw_list.globes, snapshot.selected_id, &Globe::id);
    const bool has_rings = is_globe && globe->surface == Surface::saturn;
    ui.workbench.edit({{"view.follow", yaml::scalar("true")},
                       {"view.distance", yaml::number((is_globe && !has_rings ? 4.5 : 7) * drawn)},
                       edit_of_yaw(std::atan2(to_sun.y, to_sun.x) / degree + 55, snapshot),
                       {"view.pitch", yaml::number(15)}});
}

class Inspector final : public Tools {
public:
    [[nodiscard]] std::span<const Action> actions() const override {
        static constexpr std::array table{
            Action{"Asteroids", "Find a body", "Ctrl+F", SDLK_f, KMOD_CTRL, true,
                   [](UiState& ui) { ui.shows_panels = tools_of<Inspector>(ui).wants_focus_ = true; }},
            Action{"Asteroids", "Follow the selected body, or stop", "F", SDLK_f, 0, true, toggle_following},
            Action{"Asteroids", "Come close to it", "Z", SDLK_z, 0, true, come_close},
            Action{"Asteroids", "Select nothing", "Backspace", SDLK_BACKSPACE, 0, true,
                   [](UiState& ui) { select_body(ui, std::nullopt); }}};
        return table;
    }

    void draw_sections(UiState& ui) override {
        if (wants_focus_) ImGui::SetNextItemOpen(true);
        if (!section("Body")) return;
        draw_search(ui);
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const Snapshot& snapshot = snapshot_of(context);
        if (!snapshot.selected) return;
        if (const std::string_view name = snapshot.body_names->name_of(snapshot.selected_id); !name.empty())
            paragraph(name, accent_colour);
        const char* follow = context.scene.flag("view.follow") ? "Let go###follow" : "Follow###follow";
        action_row(ui, {{follow, "Follow the selected body, or stop"},
                        {"Come close", "Come close to it"},
                        {"Deselect", "Select nothing"}});
        draw_cloning_row(ui);
        draw_fact_table("body", facts_of_selected(*snapshot.selected, snapshot));
    }

    void update(UiState& ui, const Area& /*area*/, Gesture& gesture) override {
        if (tools_are_launching(ui) || !ImGui::IsItemHovered()) return;
        // The body has moved on by the second click, so that follows the one that the first has picked.
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
            is_second_click_ = true;
            if (!ui.player()->present().flag("view.follow")) toggle_following(ui);
        }
        if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left) || std::exchange(is_second_click_, false) ||
            ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > 16)
            return;
        const DrawContext context = ui.player()->draw_context(ui.view_size);
        const RenderSettings settings = render_settings_of(context);
        select_body(ui, pick_body(ui.player()->buffer().name(), snapshot_of(context).draw_list, settings,
                                  settings.camera.ray(gesture.cursor.right, gesture.cursor.up),
                                  picking_pixels * OrbitCamera::unit_height() / context.size.height));
    }

private:
    void draw_search(UiState& ui) {
        const Snapshot& snapshot = snapshot_of(ui.player()->draw_context(ui.view_size));
        if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-1);
        const bool is_entered = ImGui::InputTextWithHint(
            "##search", "Click a body, or type a name or id", query_.data(), query_.size(),
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
        if (searched_ != query_.data()) {
            searched_ = query_.data();
            matches_ = snapshot.body_names->search(searched_, static_cast<u32>(snapshot.draw_list.bodies), 6);
        }
        std::optional<u32> chosen =
            is_entered && !matches_.empty() ? std::optional(matches_[0]) : std::nullopt;
        if (matches_.empty() && !trim(searched_).empty())
            paragraph("No body has that name or id.", quiet_colour);
        for (const u32 id : matches_) {
            const ImVec2 corner = ImGui::GetCursorPos();
            if (ImGui::Selectable(fmt::format("##match{}", id).c_str())) chosen = id;
            ImGui::SetCursorPos(corner);
            const std::string_view name = snapshot.body_names->name_of(id);
            paragraph(name.empty() ? fmt::format("Body {}", id) : fmt::format("{}   (id {})", name, id));
        }
        if (!chosen) return;
        query_ = {};
        ui.workbench.edit({{"view.select", yaml::number(*chosen)}, {"view.follow", yaml::scalar("true")}});
    }

    std::array<char, 128> query_{};
    std::string searched_;
    std::vector<u32> matches_;
    bool wants_focus_ = false;
    bool is_second_click_ = false;
};

}  // namespace

std::shared_ptr<Tools> make_inspector() {
    return std::make_shared<Inspector>();
}

}  // namespace triptych::asteroids
