#include "compute/asteroids/sim/snapshot.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace triptych::asteroids {

bool is_following(const Scene& scene, const Snapshot& snapshot) {
    return scene.flag("view.follow") && snapshot.selected;
}

bool is_flying(const Scene& scene, const Snapshot& snapshot) {
    return scene.choice<CameraMode>("view.camera") == CameraMode::fly && !is_following(scene, snapshot);
}

OrbitCamera camera_of(const Scene& scene, const Snapshot& snapshot, Size size) {
    const double fitting =
        2.1 * snapshot.draw_list.extent / OrbitCamera::unit_height() / std::min(1.0, size.aspect());
    OrbitCamera camera{snapshot.middle, scene.find("view.distance") ? scene.real("view.distance") : fitting,
                       scene.real("view.yaw"), scene.real("view.pitch")};
    if (const auto target = scene.numbers("view.target")) camera.target = glm::make_vec3(target->data());
    if (is_following(scene, snapshot)) camera.target = glm::make_vec3(snapshot.selected->body.position);
    return camera;
}

yaml::SharedNode node_of(const glm::dvec3& vector) {
    return yaml::triple({vector.x, vector.y, vector.z});
}

std::vector<Edit> edits_to_look_at(const glm::dvec3& target) {
    return {{"view.target", node_of(target)}, {"view.follow", nullptr}};
}

}  // namespace triptych::asteroids
