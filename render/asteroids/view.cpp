#include "render/asteroids/view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "compute/asteroids/sim/ring_settings.hpp"
#include "compute/asteroids/sim/settings.hpp"
#include "render/asteroids/renderer.hpp"

namespace triptych::asteroids {
namespace {

class AsteroidView final : public View {
public:
    void draw(const DrawContext& context, unsigned buffer) override {
        RenderSettings settings = render_settings_of(context);
        if (snapshot_of(context).is_for_window && Multisampler::is_slow()) {
            settings.is_smooth = context.scene.choice<Smoothing>("view.smooth") == Smoothing::on;
            settings.image_bodies = 50'000;
        }
        renderer_.draw(buffer, snapshot_of(context).draw_list, settings, context.region);
    }

    [[nodiscard]] int margin() const override { return Renderer::point_reach; }

    [[nodiscard]] std::vector<Edit> camera(const DrawContext& context) const override {
        const Snapshot& snapshot = snapshot_of(context);
        const OrbitCamera camera = camera_of(context.scene, snapshot, context.size);
        return {{"view.target", node_of(snapshot.view_frame.to_view(camera.target))},
                {"view.distance", yaml::number(camera.distance)},
                {"view.yaw", yaml::number(context.scene.real("view.yaw"))},
                {"view.pitch", yaml::number(camera.pitch)}};
    }

    [[nodiscard]] std::string_view unit_name(const Scene& scene, std::string_view unit) const override {
        if (is_in_si_units(scene)) return unit == "time units" ? "s" : (unit == "length units" ? "m" : unit);
        if (!is_solar(scene)) return unit;
        return unit == "time units" ? "days" : (unit == "length units" ? "au" : unit);
    }

    [[nodiscard]] std::optional<double> slider_end(const Scene& scene, std::string_view key) const override {
        if (key != "dt" || omega_of(scene) == 0 || scene.real(key) < 0) return std::nullopt;
        return std::max(max_shear_angle / omega_of(scene), scene.real(key));
    }

    [[nodiscard]] std::vector<Edit> navigate(const DrawContext& context,
                                             const Gesture& gesture) const override {
        const Snapshot& snapshot = snapshot_of(context);
        const OrbitCamera before = camera_of(context.scene, snapshot, context.size);
        const bool flies = is_flying(context.scene, snapshot);
        const ViewOffset drag = gesture.drag;
        const double extent = snapshot.draw_list.extent;
        OrbitCamera camera = before;
        camera.distance =
            std::clamp(camera.distance * std::pow(1.15, -gesture.wheel), 1e-12 * extent, 1e6 * extent);
        if (!gesture.is_secondary) {
            const double degrees = flies ? 70 : 180;
            camera.yaw -= degrees * drag.right;
            camera.pitch = std::clamp(camera.pitch - degrees * drag.up, -90.0, 90.0);
        }
        if (flies) camera.target = before.eye() - camera.distance * camera.back();
        if (gesture.is_secondary) {
            camera.target -= (drag.right * camera.right() + drag.up * camera.up()) * camera.distance *
                             OrbitCamera::unit_height();
        }

        std::vector<Edit> edits;
        if (camera.target != before.target) edits = edits_to_look_at(camera.target, snapshot);
        if (gesture.wheel != 0 || flies) edits.push_back({"view.distance", yaml::number(camera.distance)});
        // Between keyframes, full turns count.
        edits.push_back(context.scene.is_keyed("view.yaw")
                            ? Edit{"view.yaw", yaml::number(camera.yaw - snapshot.draw_list.turn)}
                            : edit_of_yaw(camera.yaw, snapshot));
        edits.push_back({"view.pitch", yaml::number(camera.pitch)});
        return edits;
    }

    [[nodiscard]] std::vector<Fact> facts(const DrawContext& context,
                                          std::optional<ViewOffset> /*cursor*/) const override {
        const Snapshot& snapshot = snapshot_of(context);
        const GridPlan& grid = snapshot.grid;
        const Sums& sums = snapshot.sums;
        const Measures& measures = snapshot.measures;
        std::vector<Fact> facts{{"Bodies", std::to_string(sums.bodies)},
                                {"Time", measures.duration(snapshot.time)}};
        if (measures.epoch) facts.push_back({"Date", moment_of(context)});
        if (!snapshot.ring.empty()) {
            const RingMeasurement& ring = snapshot.ring.back();
            facts.push_back({"Optical depth", fmt::format("{:.3g}", ring.optical_depth)});
            if (ring.toomre_q != 0) facts.push_back({"Toomre's Q", fmt::format("{:.2f}", ring.toomre_q)});
        }
        if (snapshot.removed != 0) facts.push_back({"Removed", std::to_string(snapshot.removed)});
        facts.push_back({"Kinetic energy", measures.energy(sums.kinetic_energy)});
        if (sums.potential_energy != 0)
            facts.push_back({"Total energy", measures.energy(sums.kinetic_energy + sums.potential_energy)});
        facts.push_back({"Collisions", std::to_string(snapshot.totals.collisions)});
        if (snapshot.has_soft_contacts) {
            facts.push_back({"Contacts", snapshot.is_at_rest ? "soft, at rest" : "soft"});
        } else {
            if (bodies_meet(context.scene)) facts.push_back({"Contacts", "hard"});
            facts.push_back({"Most rounds", std::to_string(snapshot.totals.most_rounds)});
        }
        facts.insert(
            facts.end(),
            {{"Precision", snapshot.is_in_single_precision ? "single" : "double"},
             {"Grid cells", fmt::format("{} x {} x {}", grid.cells[0], grid.cells[1], grid.cells[2])},
             {"Cell size", fmt::format("{:.3g} x {:.3g} x {:.3g}{}", grid.cell_size[0], grid.cell_size[1],
                                       grid.cell_size[2], measures.suffix("au"))}});
        return facts;
    }

private:
    Renderer renderer_;
};

}  // namespace

std::string moment_of(const DrawContext& context) {
    const Snapshot& snapshot = snapshot_of(context);
    return snapshot.measures.moment(snapshot.time, context.scene.real("dt"));
}

RenderSettings render_settings_of(const DrawContext& context) {
    const Scene& scene = context.scene;
    const glm::dvec3 sun = glm::make_vec3(scene.numbers("view.sun")->data());
    return {camera_of(scene, snapshot_of(context), context.size),
            scene.choice<Tint>("view.color"),
            scene.flag("view.cells"),
            scene.flag("view.guides"),
            scene.choice<Smoothing>("view.smooth") != Smoothing::off,
            scene.real("view.body_scale"),
            scene.real("view.exposure"),
            scene.real("view.flashes"),
            10 * static_cast<double>(scene.integer("steps_per_frame")),
            glm::length(sun) > 0 ? glm::normalize(sun) : glm::dvec3(0, 0, 1),
            scene.flag("view.labels"),
            scene.flag("view.date") ? moment_of(context) : "",
            scene.choice<Tint>("view.color") == Tint::rock ? scene.real("view.dust") : 0,
            scene.flag("view.images")};
}

std::unique_ptr<View> make_view() {
    return std::make_unique<AsteroidView>();
}

}  // namespace triptych::asteroids
