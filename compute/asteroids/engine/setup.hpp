// Turns a Physics and a grid into the Setup that every stage of a step reads.
#pragma once

#include "compute/asteroids/engine/grid_plan.hpp"

namespace triptych::asteroids {

/// The setup for `count` bodies in buffers that have room for `capacity`. Under the Kepler method it has no
/// attractors, since the chords have their gravity already.
Setup make_setup(const GridPlan& grid, const Physics& physics, std::size_t count, std::size_t capacity,
                 bool has_spin = false);

/// Returns the setup for another count within the capacity.
Setup with_count(Setup setup, const Gravity& gravity, std::size_t count);

/// Returns the setup for a step of another length.
Setup with_step(Setup setup, double dt);

/// Returns the setup with all attractors, for whatever asks about gravity but adds none.
Setup with_attractors(Setup setup, const Physics& physics);

/// Moves the images of a shearing box on by a time.
void slide_images(Setup& setup, double time);

/// Returns the body with its velocity relative to the circular orbit at its x, if there is a shearing box.
Body over_shear(Body body, const Physics& physics);

/// The setup of a search among the bodies as they stand, in which nothing moves.
Setup frozen(Setup setup);

/// The setup of the sort before soft contacts are listed for a span of time.
Setup for_listing(Setup setup, double span, const Triple& frame_velocity);

/// The value of `Setup::boundary` for a box, or for open space.
u32 boundary_of(const std::optional<Box>& box);

}  // namespace triptych::asteroids
