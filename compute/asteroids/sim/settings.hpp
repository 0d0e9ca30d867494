#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

enum class BoxBoundary : u8 { walls, periodic };

/// Every frame has room for this many bodies more than the scene starts with.
constexpr std::size_t max_launches = 500;

/// A body that joins the field once `step` steps are done.
struct Launch {
    u64 step = 0;
    Body body{};
};

/// The items of a key that holds a list, or none.
std::vector<yaml::SharedNode> items_of(const Scene& scene, std::string_view key);
/// With a catalogue or a built-in planet, the units are au, days and solar masses, and the Sun is the first
/// attractor.
bool is_solar(const Scene& scene);
/// As a Julian day.
std::optional<double> epoch_of(const Scene& scene);

/// Without the sources of gravity, which depend on the bodies.
Physics physics_of(const Scene& scene);
GridRequest grid_request_of(const Scene& scene);
std::vector<Launch> launches_of(const Scene& scene);
/// From the keys `position`, `velocity`, `radius` and `mass`.
Body body_in(const yaml::Node& node, std::string_view what);

}  // namespace triptych::asteroids
