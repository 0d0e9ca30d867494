// Decides whether a scene takes the Kepler method, and reads that method's keys.
#pragma once

#include <span>

#include "compute/asteroids/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::asteroids {

/// What the choice of integrator and contacts takes from a scene's bodies at step 0.
struct FieldFacts {
    u32 bodies = 0;
    u32 first_planet = NOBODY;
    u32 named_planets = 0;
    double orbit_time = 0;  ///< the time that the inner bodies take for a radian around the first attractor
    double relative_radius = 0;  ///< the median of the bodies' radii over their distances from it
    double optical_depth = 0;    ///< the fraction of a disc through the bodies that they cover
    double binary_time =
        0;  ///< the time for a radian of the tightest bound pair, if bodies pull each other and there is one
    double filling = 0;  ///< the fraction of their region that the bodies fill
    std::shared_ptr<const std::vector<float>> yarkovsky{};
    double median_radius = 0;
    u32 first_spare = NOBODY;  ///< the first of the ids that are set aside for fragments
};

/// `bodies` end with the scene's planets. `listed_yarkovsky` is as in a Catalog.
FieldFacts facts_of(const Scene& scene, std::span<const Body> bodies,
                    std::span<const float> listed_yarkovsky);

/// Whether the scene takes the Kepler method. Throws InputError if it needs that and cannot have it.
bool follows_orbits(const Scene& scene, const FieldFacts& facts);
Orbits orbits_of(const Scene& scene, const FieldFacts& facts);

/// Into how many equal parts the Kepler method divides a step, so that bodies meet and pull each other where
/// they really are. Throws InputError if the step is absurdly long.
u64 substeps_of(const Scene& scene, const Physics& physics, const FieldFacts& facts);

}  // namespace triptych::asteroids
