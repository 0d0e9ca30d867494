#include "compute/asteroids/sim/snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/settings.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {

std::string Snapshot::title_of(u32 id) const {
    if (id == id_of_field) return std::string(name_of_field);
    const std::string_view name = body_names->name_of(id);
    return name.empty() ? fmt::format("Body {}", id) : std::string(name);
}

std::optional<u32> Snapshot::find_planet(std::string_view name) const {
    for (u32 id = body_names->first_planet; const Planet& known : body_names->planets) {
        if (is_same_word(known.name, name)) return id;
        ++id;
    }
    return std::nullopt;
}

std::optional<u32> Snapshot::heaviest_planet() const {
    const auto heaviest = std::ranges::max_element(planets, {}, &Body::mass);
    if (heaviest == planets.end() || is_gone(&*heaviest)) return std::nullopt;
    return body_names->first_planet + static_cast<u32>(heaviest - planets.begin());
}

double OsculatingOrbit::period() const {
    return orbit.eccentricity < 1 ? 2 * std::numbers::pi / orbit.mean_motion(centre.gm) : HUGE_VAL;
}

std::optional<OsculatingOrbit> osculating_orbit(u32 id, const Body& body, const Snapshot& snapshot) {
    if (!snapshot.centre || is_gone(&body)) return std::nullopt;
    const auto globe = std::ranges::find(snapshot.draw_list.globes, id, &Globe::id);
    const bool is_globe = globe != snapshot.draw_list.globes.end();
    OsculatingOrbit result{{}, *snapshot.centre, is_globe ? globe->primary : NOBODY};
    Body relative = body;
    if (result.primary != NOBODY) {
        const Body& primary = snapshot.planet(result.primary);
        std::ranges::copy(primary.position, result.centre.position);
        result.centre.gm = snapshot.gravity * (primary.mass + body.mass);
        for (std::size_t axis = 0; axis < 3; ++axis) relative.velocity[axis] -= primary.velocity[axis];
    } else if (is_globe && snapshot.measures.is_solar) {
        result.centre.gm += snapshot.gravity * body.mass;
    }
    const std::optional<Orbit> orbit = orbit_of(relative, result.centre);
    if (!orbit) return std::nullopt;
    result.orbit = *orbit;
    return result;
}

bool bodies_meet(const Scene& scene) {
    const auto collisions = collisions_of(scene);
    return collisions != Collisions::off && collisions != Collisions::planets;
}

bool is_following(const Scene& scene, const Snapshot& snapshot) {
    return scene.flag("view.follow") && snapshot.selected;
}

bool is_flying(const Scene& scene, const Snapshot& snapshot) {
    return scene.choice<CameraMode>("view.camera") == CameraMode::fly && !is_following(scene, snapshot);
}

OrbitCamera camera_of(const Scene& scene, const Snapshot& snapshot, Size size) {
    const double fitting =
        2.1 * snapshot.draw_list.extent / OrbitCamera::unit_height() / std::min(1.0, size.aspect());
    const ViewFrame& frame = snapshot.view_frame;
    OrbitCamera camera{frame.centre ? glm::dvec3(0) : snapshot.middle,
                       scene.find("view.distance") ? scene.real("view.distance") : fitting,
                       scene.real("view.yaw") + snapshot.draw_list.turn, scene.real("view.pitch")};
    if (const auto target = scene.numbers("view.target")) camera.target = glm::make_vec3(target->data());
    camera.target = frame.to_world(camera.target);
    if (is_following(scene, snapshot)) camera.target = glm::make_vec3(snapshot.selected->body.position);
    return camera;
}

yaml::SharedNode node_of(const glm::dvec3& vector) {
    return yaml::triple({vector.x, vector.y, vector.z});
}

std::vector<Edit> edits_to_look_at(const glm::dvec3& target, const Snapshot& snapshot) {
    return {{"view.target", node_of(snapshot.view_frame.to_view(target))}, {"view.follow", nullptr}};
}

Edit edit_of_yaw(double yaw, const Snapshot& snapshot) {
    return {"view.yaw", yaml::number(std::remainder(yaw - snapshot.draw_list.turn, 360))};
}

}  // namespace triptych::asteroids
