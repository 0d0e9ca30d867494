// What the view and the panels know about a frame, and the camera that follows from it.
#pragma once

#include "compute/asteroids/engine/grid_plan.hpp"
#include "compute/asteroids/model/body_names.hpp"
#include "compute/asteroids/model/encounter.hpp"
#include "compute/asteroids/model/ring_measurement.hpp"
#include "compute/asteroids/sim/draw_list.hpp"
#include "compute/asteroids/sim/measures.hpp"
#include "compute/asteroids/sim/view_frame.hpp"
#include "compute/run/simulation.hpp"

namespace triptych::asteroids {

enum class CameraMode : u8 { orbit, fly };
enum class Smoothing : u8 { automatic, on, off };
enum class Trails : u8 { off, selected, all };

/// Where a view's frame names a planet, this name and this id stand for the middle of the field.
constexpr std::string_view name_of_field = "field";
constexpr u32 id_of_field = NOBODY - 1;

class ExcerptOrders;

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
    bool has_spin = false;
    bool has_soft_contacts = false;
    bool is_at_rest = false;
    std::optional<Reading> selected{};
    u32 selected_id = 0;
    std::vector<Body> sample{};  ///< some bodies for the plots, while those are shown
    Measures measures{};
    double gravity = 1;  ///< the constant of gravity
    std::vector<Body> planets{};
    Body field{};  ///< see `Survey::middle`; it is known if the view needs it
    ViewFrame view_frame{};
    std::vector<Encounter> removals{};  ///< the latest impacts, falls and escapes, oldest first
    u64 removed = 0;                    ///< how many there have been since step 0
    std::shared_ptr<ExcerptOrders> excerpt_orders{};
    std::vector<RingMeasurement> ring{};  ///< the latest measurements of a shearing box, oldest first

    /// The body's name, or else a word and its id.
    [[nodiscard]] std::string title_of(u32 id) const;
    /// The id of the planet with that name, in any letter case.
    [[nodiscard]] std::optional<u32> find_planet(std::string_view name) const;
    [[nodiscard]] const Body& planet(u32 id) const {
        return id == id_of_field ? field : planets.at(id - body_names->first_planet);
    }
    /// The id of the heaviest planet that is left.
    [[nodiscard]] std::optional<u32> heaviest_planet() const;
};

/// The conic that a body is on, around the first attractor or, for a moon, around its planet.
struct OsculatingOrbit {
    Orbit orbit;
    Attractor centre{};
    u32 primary = NOBODY;  ///< the id of that planet

    /// Is infinite for an open orbit.
    [[nodiscard]] double period() const;
};

std::optional<OsculatingOrbit> osculating_orbit(u32 id, const Body& body, const Snapshot& snapshot);

/// Whether the small bodies collide with each other.
bool bodies_meet(const Scene& scene);
/// Whether the camera's target is the selected body.
bool is_following(const Scene& scene, const Snapshot& snapshot);
bool is_flying(const Scene& scene, const Snapshot& snapshot);
/// The camera in the scene's coordinates.
OrbitCamera camera_of(const Scene& scene, const Snapshot& snapshot, Size size);
/// The edits that point the camera at `target`, and stop it following a body.
std::vector<Edit> edits_to_look_at(const glm::dvec3& target, const Snapshot& snapshot);
/// The edit that gives the camera this yaw in the scene's coordinates.
Edit edit_of_yaw(double yaw, const Snapshot& snapshot);
yaml::SharedNode node_of(const glm::dvec3& vector);

}  // namespace triptych::asteroids
