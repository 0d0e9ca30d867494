// Reads the keys of `collisions: fragment`, and sets ids aside for fragments where they need that.
#pragma once

#include "compute/asteroids/engine/fragments/fragmenter.hpp"
#include "compute/asteroids/sim/initial_state.hpp"

namespace triptych::asteroids {

std::vector<Parameter> fragment_parameters();

/// Fragments usually take the next ids. But every id after the planets pulls all bodies, and the Yarkovsky
/// accelerations of clones go by id. Such a scene gets bodies that are gone, before its planets, if it starts
/// with `collisions: fragment`.
void set_aside_fragment_ids(const Scene& scene, InitialState& initial);

FragmentSettings fragment_settings_of(const Scene& scene, const Physics& physics, const FieldFacts& facts);

}  // namespace triptych::asteroids
