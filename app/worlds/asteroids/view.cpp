#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "app/worlds/asteroids/snapshot.hpp"
#include "app/worlds/asteroids/world.hpp"
#include "compute/asteroids/solar_system.hpp"
#include "render/asteroids/renderer.hpp"

namespace triptych::asteroids {
namespace {

class FieldView final : public View {
public:
    void draw(const Sight& sight, unsigned buffer) override {
        Look look = look_of(sight);
        if (sight.scene.choice("view.smooth") == 0 && snapshot_of(sight).is_for_window &&
            Multisampler::is_slow())
            look.is_smooth = false;
        renderer_.draw(buffer, snapshot_of(sight).tableau, look, sight.cutout);
    }

    [[nodiscard]] int margin() const override { return Renderer::point_reach; }

    [[nodiscard]] std::vector<Edit> camera(const Sight& sight) const override {
        const OrbitCamera camera = camera_of(sight.scene, snapshot_of(sight), sight.size);
        return {{"view.target", node_of(camera.target)},
                {"view.distance", yaml::number(camera.distance)},
                {"view.yaw", yaml::number(camera.yaw)},
                {"view.pitch", yaml::number(camera.pitch)}};
    }

    [[nodiscard]] std::string_view unit_name(const Scene& scene, std::string_view unit) const override {
        if (!scene.is_given("catalog")) return unit;
        return unit == "time units" ? "days" : (unit == "length units" ? "au" : unit);
    }

    [[nodiscard]] std::vector<Edit> navigate(const Sight& sight, const Gesture& gesture) const override {
        const Snapshot& snapshot = snapshot_of(sight);
        const OrbitCamera before = camera_of(sight.scene, snapshot, sight.size);
        const bool flies = is_flying(sight.scene, snapshot);
        const ViewOffset drag = gesture.drag;
        const double extent = snapshot.tableau.extent;
        OrbitCamera camera = before;
        camera.distance =
            std::clamp(camera.distance * std::pow(1.15, -gesture.wheel), 1e-12 * extent, 1e6 * extent);
        if (!gesture.is_secondary) {
            const double degrees = flies ? 70 : 180;
            camera.yaw -= degrees * drag.right;
            // Between keyframes, whole turns count.
            if (!sight.scene.is_keyed("view.yaw")) camera.yaw = std::remainder(camera.yaw, 360);
            camera.pitch = std::clamp(camera.pitch - degrees * drag.up, -90.0, 90.0);
        }
        if (flies) camera.target = before.eye() - camera.distance * camera.back();
        if (gesture.is_secondary) {
            camera.target -= (drag.right * camera.right() + drag.up * camera.up()) * camera.distance *
                             OrbitCamera::unit_height();
        }

        std::vector<Edit> edits;
        if (camera.target != before.target) edits = edits_to_look_at(camera.target);
        if (gesture.wheel != 0 || flies) edits.push_back({"view.distance", yaml::number(camera.distance)});
        edits.push_back({"view.yaw", yaml::number(camera.yaw)});
        edits.push_back({"view.pitch", yaml::number(camera.pitch)});
        return edits;
    }

    [[nodiscard]] std::vector<Fact> facts(const Sight& sight,
                                          std::optional<ViewOffset> /*cursor*/) const override {
        const Snapshot& snapshot = snapshot_of(sight);
        const GridPlan& grid = snapshot.grid;
        const Sums& sums = snapshot.sums;
        std::vector<Fact> facts{{"Bodies", std::to_string(sums.bodies)},
                                {"Time", fmt::format("{:.6g}", snapshot.time)}};
        if (snapshot.roster->epoch)
            facts.push_back({"Date", date_text(*snapshot.roster->epoch + snapshot.time)});
        facts.push_back({"Kinetic energy", fmt::format("{:.7g}", sums.kinetic_energy)});
        if (sums.potential_energy != 0)
            facts.push_back(
                {"Total energy", fmt::format("{:.7g}", sums.kinetic_energy + sums.potential_energy)});
        facts.insert(facts.end(), {{"Collisions", std::to_string(snapshot.totals.collisions)},
                                   {"Contacts left over", std::to_string(snapshot.totals.leftover)},
                                   {"Most rounds", std::to_string(snapshot.totals.most_rounds)},
                                   {"Precision", snapshot.is_in_single_precision ? "single" : "double"},
                                   {"Grid cells",
                                    fmt::format("{} x {} x {}", grid.cells[0], grid.cells[1], grid.cells[2])},
                                   {"Cell size", fmt::format("{:.3g} x {:.3g} x {:.3g}", grid.cell_size[0],
                                                             grid.cell_size[1], grid.cell_size[2])}});
        return facts;
    }

private:
    Renderer renderer_;
};

}  // namespace

bool is_following(const Scene& scene, const Snapshot& snapshot) {
    return scene.flag("view.follow") && snapshot.selected;
}

bool is_flying(const Scene& scene, const Snapshot& snapshot) {
    return scene.choice("view.camera") == 1 && !is_following(scene, snapshot);
}

OrbitCamera camera_of(const Scene& scene, const Snapshot& snapshot, Size size) {
    const double fitting =
        2.1 * snapshot.tableau.extent / OrbitCamera::unit_height() / std::min(1.0, size.aspect());
    OrbitCamera camera{snapshot.middle, scene.find("view.distance") ? scene.real("view.distance") : fitting,
                       scene.real("view.yaw"), scene.real("view.pitch")};
    if (const auto target = scene.numbers("view.target")) camera.target = glm::make_vec3(target->data());
    if (is_following(scene, snapshot)) camera.target = glm::make_vec3(snapshot.selected->body.position);
    return camera;
}

Look look_of(const Sight& sight) {
    const Scene& scene = sight.scene;
    const glm::dvec3 sun = glm::make_vec3(scene.numbers("view.sun")->data());
    return {camera_of(scene, snapshot_of(sight), sight.size),
            static_cast<Tint>(scene.choice("view.color")),
            scene.flag("view.cells"),
            scene.flag("view.guides"),
            scene.choice("view.smooth") != 2,
            scene.real("view.body_scale"),
            scene.real("view.exposure"),
            scene.real("view.flashes"),
            10 * static_cast<double>(scene.whole("steps_per_frame")),
            glm::length(sun) > 0 ? glm::normalize(sun) : glm::dvec3(0, 0, 1)};
}

yaml::SharedNode node_of(const glm::dvec3& vector) {
    return yaml::triple({vector.x, vector.y, vector.z});
}

std::vector<Edit> edits_to_look_at(const glm::dvec3& target) {
    return {{"view.target", node_of(target)}, {"view.follow", nullptr}};
}

std::unique_ptr<View> make_view() {
    return std::make_unique<FieldView>();
}

}  // namespace triptych::asteroids
