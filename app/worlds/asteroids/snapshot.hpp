#pragma once

#include "app/worlds/asteroids/roster.hpp"
#include "app/worlds/view.hpp"
#include "compute/asteroids/grid_plan.hpp"
#include "render/asteroids/tableau.hpp"

namespace triptych::asteroids {

/// A frame's details.
struct Snapshot {
    Tableau tableau{};
    std::shared_ptr<const Roster> roster{};
    glm::dvec3 middle{};  ///< of the field at step 0
    double typical_mass = 1;
    std::optional<Attractor> centre{};  ///< that orbits are measured around
    GridPlan grid{};
    Totals totals{};
    Sums sums{};
    double time = 0;
    bool is_in_single_precision = false;
    bool is_for_window = false;
    std::optional<Reading> selected{};
    u32 selected_id = 0;
    std::vector<Body> sample{};  ///< for the plots, while they are shown
};

inline const Snapshot& snapshot_of(const Sight& sight) {
    return std::any_cast<const Snapshot&>(sight.frame.details);
}

/// Whether the camera's target is the selected body.
bool is_following(const Scene& scene, const Snapshot& snapshot);
bool is_flying(const Scene& scene, const Snapshot& snapshot);
OrbitCamera camera_of(const Scene& scene, const Snapshot& snapshot, Size size);
Look look_of(const Sight& sight);
/// Also stops following.
std::vector<Edit> edits_to_look_at(const glm::dvec3& target);
yaml::SharedNode node_of(const glm::dvec3& vector);

}  // namespace triptych::asteroids
