// Reads a scene's `launches`: single bodies, streams that are poured, and clouds of clones.
#pragma once

#include "compute/asteroids/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

/// The most entries in a scene's `launches`.
constexpr std::size_t max_launches = 500;
/// The most bodies that they add. Engines and frames have room for this many more than they start with.
constexpr std::size_t max_added_bodies = 10'000;

/// A body, or a cloud of clones, that joins the field once `step` steps are done.
struct LaunchedBody {
    u64 step = 0;
    Body body{};
    u32 clone_of = NOBODY;  ///< the id of the body that is cloned, in place of `body`
    u32 count = 1;
    double spread = 0;  ///< the clones' deviation, as a fraction of that body's distance and speed
    SourceLocation place{};
};

/// The step that an entry of `launches` gives.
u64 step_of_launch(const yaml::Node& entry);
/// The launches in the order in which they join, with one for each body of a stream.
std::vector<LaunchedBody> launches_of(const Scene& scene);

}  // namespace triptych::asteroids
