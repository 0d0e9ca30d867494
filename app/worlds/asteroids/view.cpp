#include <fmt/core.h>

#include <algorithm>

#include "app/worlds/asteroids/simulation.hpp"
#include "app/worlds/asteroids/world.hpp"

namespace triptych::asteroids {
namespace {

const Snapshot& snapshot_of(const Sight& sight) {
    return std::any_cast<const Snapshot&>(sight.frame.details);
}

OrbitCamera camera_of(const Sight& sight) {
    const Scene& scene = sight.scene;
    const Snapshot& snapshot = snapshot_of(sight);
    const auto target = scene.numbers("view.target");
    const double fitting =
        2.1 * snapshot.tableau.extent / OrbitCamera::unit_height() / std::min(1.0, sight.size.aspect());
    return {target ? glm::dvec3((*target)[0], (*target)[1], (*target)[2]) : snapshot.middle,
            scene.find("view.distance") ? scene.real("view.distance") : fitting, scene.real("view.yaw"),
            scene.real("view.pitch")};
}

class FieldView final : public View {
public:
    void draw(const Sight& sight, unsigned buffer) override {
        const Scene& scene = sight.scene;
        renderer_.draw(buffer, snapshot_of(sight).tableau,
                       {camera_of(sight), static_cast<Tint>(scene.choice("view.color")),
                        scene.flag("view.cells"), scene.real("view.body_scale")},
                       sight.size);
    }

    [[nodiscard]] std::vector<Edit> navigate(const Sight& sight, const Gesture& gesture) const override {
        const OrbitCamera camera = camera_of(sight);
        const double extent = snapshot_of(sight).tableau.extent;
        const ViewOffset drag = gesture.drag;
        std::vector<Edit> edits;
        if (gesture.wheel != 0) {
            const double distance =
                std::clamp(camera.distance * std::pow(1.15, -gesture.wheel), 1e-9 * extent, 1e6 * extent);
            edits.push_back({"view.distance", yaml::number(distance)});
        }
        if (gesture.is_secondary) {
            const glm::dvec3 target = camera.target - (drag.right * camera.right() + drag.up * camera.up()) *
                                                          camera.distance * OrbitCamera::unit_height();
            edits.push_back({"view.target", yaml::triple({target.x, target.y, target.z})});
        } else {
            edits.push_back({"view.yaw", yaml::number(std::remainder(camera.yaw - 180 * drag.right, 360))});
            edits.push_back(
                {"view.pitch", yaml::number(std::clamp(camera.pitch - 180 * drag.up, -90.0, 90.0))});
        }
        return edits;
    }

    [[nodiscard]] std::vector<Fact> facts(const Sight& sight,
                                          std::optional<ViewOffset> /*cursor*/) const override {
        const Snapshot& snapshot = snapshot_of(sight);
        const GridPlan& grid = snapshot.grid;
        return {{"Bodies", std::to_string(snapshot.tableau.bodies)},
                {"Time", fmt::format("{:.6g}", snapshot.time)},
                {"Kinetic energy", fmt::format("{:.9g}", snapshot.kinetic_energy)},
                {"Collisions", std::to_string(snapshot.totals.collisions)},
                {"Contacts left over", std::to_string(snapshot.totals.leftover)},
                {"Most rounds", std::to_string(snapshot.totals.most_rounds)},
                {"Grid cells", fmt::format("{} x {} x {}", grid.cells[0], grid.cells[1], grid.cells[2])},
                {"Cell size", fmt::format("{:.3g} x {:.3g} x {:.3g}", grid.cell_size[0], grid.cell_size[1],
                                          grid.cell_size[2])}};
    }

private:
    Renderer renderer_;
};

}  // namespace

std::unique_ptr<View> make_view() {
    return std::make_unique<FieldView>();
}

}  // namespace triptych::asteroids
