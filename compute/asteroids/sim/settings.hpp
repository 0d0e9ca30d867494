// Reads a scene's keys into the records of the model.
#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

enum class BoxBoundary : u8 { walls, periodic };

/// The most launches of a scene. Engines and frames have room for this many bodies more than they start with.
constexpr std::size_t max_launches = 500;

/// A body that joins the field once `step` steps are done.
struct LaunchedBody {
    u64 step = 0;
    Body body{};
};

/// The items of a key that holds a list, or none.
std::vector<yaml::SharedNode> items_of(const Scene& scene, std::string_view key);
/// Whether the scene has a catalogue or a built-in planet. Its units are then au, days and solar masses, and
/// the Sun is the first attractor.
bool is_solar(const Scene& scene);
/// The scene's `epoch` as a Julian day, if it has one.
std::optional<double> epoch_of(const Scene& scene);

/// The scene's physics, but for `Gravity::first_source`, which depends on the bodies.
Physics physics_of(const Scene& scene);
GridRequest grid_request_of(const Scene& scene);
std::vector<LaunchedBody> launches_of(const Scene& scene);
/// Reads a body from the keys `position`, `velocity`, `radius` and `mass`. `what` names it in errors.
Body body_in(const yaml::Node& node, std::string_view what);

}  // namespace triptych::asteroids
