// What the view and the panels know about a frame, and the camera that follows from it.
#pragma once

#include "compute/asteroids/engine/grid_plan.hpp"
#include "compute/asteroids/model/body_names.hpp"
#include "compute/asteroids/sim/draw_list.hpp"
#include "compute/run/simulation.hpp"

namespace triptych::asteroids {

enum class CameraMode : u8 { orbit, fly };
enum class Smoothing : u8 { automatic, on, off };

/// The `details` of an asteroid Frame.
struct Snapshot {
    DrawList draw_list{};
    std::shared_ptr<const BodyNames> body_names{};
    glm::dvec3 middle{};  ///< the middle of the field at step 0
    double typical_mass = 1;
    std::optional<Attractor> centre{};  ///< the attractor that orbits are measured around
    GridPlan grid{};
    Totals totals{};
    Sums sums{};
    double time = 0;
    bool is_in_single_precision = false;
    bool is_for_window = false;
    std::optional<Reading> selected{};
    u32 selected_id = 0;
    std::vector<Body> sample{};  ///< some bodies for the plots, while those are shown
};

/// Whether the camera's target is the selected body.
bool is_following(const Scene& scene, const Snapshot& snapshot);
bool is_flying(const Scene& scene, const Snapshot& snapshot);
OrbitCamera camera_of(const Scene& scene, const Snapshot& snapshot, Size size);
/// The edits that point the camera at `target`, and stop it following a body.
std::vector<Edit> edits_to_look_at(const glm::dvec3& target);
yaml::SharedNode node_of(const glm::dvec3& vector);

}  // namespace triptych::asteroids
