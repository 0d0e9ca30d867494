// Reads a scene's keys into the records of the model.
#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

/// The items of a key that holds a list, or none.
std::vector<yaml::SharedNode> items_of(const Scene& scene, std::string_view key);
/// Whether the scene has a catalogue or a built-in planet. Its units are then au, days and solar masses, and
/// the Sun is the first attractor.
bool is_solar(const Scene& scene);
/// The index among `planet_names` of the planet that an item of `planets` names.
std::size_t built_in_index(const yaml::Node& node);
/// Whether the scene's `epoch` is the date that most rows of its catalogue have.
bool has_common_epoch(const Scene& scene);
/// The scene's `epoch` as a Julian day, if it names one.
std::optional<double> epoch_of(const Scene& scene);

/// What bodies do when they touch, with `auto` decided.
Collisions collisions_of(const Scene& scene);
/// The scene's physics, but for `Gravity::first_source` and the `orbits`, which depend on the bodies.
Physics physics_of(const Scene& scene);
GridRequest grid_request_of(const Scene& scene);

/// Reads a body from the keys `position`, `velocity`, `radius` and `mass`. `what` names it in errors.
Body body_in(const yaml::Node& node, std::string_view what);

}  // namespace triptych::asteroids
