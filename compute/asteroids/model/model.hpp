// The host's description of an asteroid field: its physics, its bodies, and their limits.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/asteroids/model/name_list.hpp"
#include "compute/asteroids/model/records.h"

namespace triptych::asteroids {

using Triple = std::array<double, 3>;

constexpr std::size_t max_bodies = 50'000'000;
constexpr u64 max_grid_cells = u64{1} << 28;
constexpr u32 max_cells_per_axis = 1U << 20;
/// The largest coordinate, speed, radius or mass. Squares and their products then stay finite.
constexpr double max_magnitude = 1e60;
constexpr double min_magnitude = 1e-60;
/// The `Body::mass` of a body that has none. It is too small to move any other body, yet tells it from one
/// that is gone.
constexpr double massless = 0x1p-400;

/// The mass as users see it.
inline double mass_of(const Body& body) {
    return body.mass < min_magnitude ? 0 : body.mass;
}

/// A scene may leave the choice `automatic`, but a Physics never does.
enum class Collisions : u8 { bounce, merge, fragment, detect, planets, off, automatic };

/// The integrator that a scene asks for.
enum class Method : u8 { automatic, kepler, leapfrog };

/// What a body meets at the two faces of a box on one axis.
enum class Boundary : u8 { walls, periodic, open };

constexpr std::array<Boundary, 3> on_all_axes(Boundary boundary) {
    return {boundary, boundary, boundary};
}

constexpr std::array shearing_boundaries{Boundary::periodic, Boundary::periodic, Boundary::open};

struct Box {
    Triple min{};
    Triple max{};
    std::array<Boundary, 3> boundaries{};
    /// The angular velocity of a shearing box's orbit, or else 0. Such a box is periodic on x and y.
    double omega = 0;
    double vertical_frequency = 1;  ///< that of oscillations along z in a shearing box, over `omega`

    [[nodiscard]] bool wraps(std::size_t axis) const { return boundaries[axis] == Boundary::periodic; }
    [[nodiscard]] bool has_walls(std::size_t axis) const { return boundaries[axis] == Boundary::walls; }
    bool operator==(const Box&) const = default;
};

/// What a scene asks of the hash grid. Zero or nothing leaves the choice to `plan_grid`.
struct GridRequest {
    double cell_size = 0;
    std::optional<Triple> centre{};
    std::array<u32, 3> cells{};

    bool operator==(const GridRequest&) const = default;
};

/// How the gravity between bodies is summed.
enum class GravityMethod : u8 { automatic, direct, tree };

/// The gravity between bodies. Those that attract others are called sources.
struct Gravity {
    double constant = 1;
    double softening = 0;
    u32 first_source = NOBODY;  ///< the bodies from this id on attract all others
    bool recoils = false;  ///< the frame is that of the first attractor, which the sources accelerate too
    Triple uniform{};      ///< an acceleration of all bodies
    GravityMethod method = GravityMethod::automatic;
    double tolerance = 1e-3;  ///< of the tree's rms relative error
    /// The leapfrog keeps the sources' gravity for this many steps. More than 1 needs hard bounces.
    u32 held_steps = 1;

    bool operator==(const Gravity&) const = default;
};

inline bool operator==(const Attractor& a, const Attractor& b) {
    return std::to_array(a.position) == std::to_array(b.position) && a.gm == b.gm && a.radius == b.radius;
}

/// The flattening of a planet or an attractor.
struct Oblateness {
    double j2_radius_squared = 0;
    Triple pole{0, 0, 1};  ///< a unit vector

    bool operator==(const Oblateness&) const = default;
};

/// The forces that depend on a body's velocity. All refer to the first attractor.
struct Forces {
    bool has_relativity = false;
    double light_speed = 1;
    double drag = 0;       ///< one over the stopping time
    double gas_speed = 0;  ///< as a fraction of the speed of a circular orbit around z
    double radiation = 0;  ///< beta, the radiation pressure over gravity
    /// Each body's transverse acceleration at distance 1, by id. Bodies past its end have none.
    std::shared_ptr<const std::vector<float>> yarkovsky{};

    bool operator==(const Forces&) const = default;
};

/// The settings of the Kepler method, which follows orbits around the first attractor, the centre.
struct Orbits {
    double tolerance = 1e-7;
    /// The bodies from this id on are planets, unless they come after the named ones and have next to no
    /// mass.
    u32 first_planet = NOBODY;
    u32 named_planets = 0;
    double centre_radius = 0;      ///< a body that comes this near to the centre is removed
    bool is_centre_solid = false;  ///< a body meets that radius as it would a planet, and need not be removed
    double approach_distance = 0;  ///< least distances from named planets are logged below this
    double escape_distance = 0;    ///< a body that moves outwards beyond this is removed, unless it is 0
    bool keeps_bound_bodies = false;  ///< only unbound bodies escape
    Forces forces{};
    /// The shapes of the first attractors and planets. Any others are round.
    std::vector<Oblateness> attractor_shapes{}, planet_shapes{};

    bool operator==(const Orbits&) const = default;
};

/// The settings of soft contacts, which last from step to step.
struct SoftContacts {
    double friction = 0;  ///< Coulomb's coefficient
    double rolling_friction =
        0;                  ///< the torque against turning, over the normal force and the reduced radius
    double cohesion = 0;    ///< the pull between two bodies that touch, over their cross-section
    double overlap = 0.01;  ///< about the deepest overlap at rest, as a fraction of the smaller radius
    double spin_up = 0;     ///< an angular acceleration of the whole field around z

    bool operator==(const SoftContacts&) const = default;
};

/// Bridges' law: the restitution is (closing speed / `critical_speed`) to the minus `exponent`, but at most
/// that of the Physics.
struct BridgesLaw {
    double critical_speed = 1;
    double exponent = 0;  ///< 0 for a constant restitution

    bool operator==(const BridgesLaw&) const = default;
};

/// All that an engine needs to know besides the bodies and the grid.
struct Physics {
    double dt = 0.1;  ///< positive
    Collisions collisions = Collisions::bounce;
    double restitution = 1;
    std::optional<Box> box{};
    std::vector<Attractor> attractors{};
    Gravity gravity{};
    std::optional<Orbits> orbits{};      ///< without them, the integrator is the leapfrog
    std::optional<SoftContacts> soft{};  ///< without them, bodies are hard spheres
    /// The velocities have been reversed to run time backwards, so drag speeds bodies up.
    bool is_reversed = false;
    BridgesLaw bridges{};

    /// The angular velocity of the shearing box, or 0 without one.
    [[nodiscard]] double omega() const { return box ? box->omega : 0; }
    [[nodiscard]] double vertical_omega() const { return box ? box->vertical_frequency * box->omega : 0; }
    /// Whether any bounce loses energy.
    [[nodiscard]] bool is_inelastic() const { return restitution < 1 || bridges.exponent != 0; }
    /// The id at which the sources end whose gravity comes as kicks. The Kepler method has the planets'
    /// already.
    [[nodiscard]] u32 end_of_kicking_sources() const { return orbits ? orbits->first_planet : NOBODY; }
    [[nodiscard]] bool has_mutual_kicks() const { return gravity.first_source < end_of_kicking_sources(); }
    /// Whether bodies may come to spin.
    [[nodiscard]] bool has_spin() const {
        return soft || collisions == Collisions::merge || collisions == Collisions::fragment;
    }
    /// Whether bodies that are no planets meet each other.
    [[nodiscard]] bool has_contacts() const {
        return collisions != Collisions::off && collisions != Collisions::planets;
    }
    bool operator==(const Physics&) const = default;
};

struct Pair {
    u32 first, second;  ///< ids, the lower first

    auto operator<=>(const Pair&) const = default;
};

/// Is told what fraction of a long job is done.
using ProgressReport = std::function<void(double fraction)>;

struct Population {
    std::vector<Body> bodies;  ///< a body's id is its index here
    NameList names{};          ///< empty if they have none
    std::vector<std::string> warnings{};
};

}  // namespace triptych::asteroids
