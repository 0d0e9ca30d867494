// Turns the verdict on an impact into bodies that keep the mass, the momentum and the angular momentum.
#pragma once

#include <glm/vec3.hpp>

#include "compute/asteroids/engine/fragments/impact_law.hpp"
#include "compute/asteroids/engine/random_numbers.hpp"

namespace triptych::asteroids {

struct Rock {
    glm::dvec3 position{}, velocity{}, spin{};
    double mass = 0, radius = 0;
};

struct Circumstances {
    ImpactLaw law{};
    double pull = 0;             ///< the constant of gravity, if the fragments will pull each other
    double least_radius = 0;     ///< of a fragment
    std::size_t most_added = 0;  ///< how many bodies there may be besides the two
    double lost_energy = 0;      ///< what an inelastic bounce has taken from the two since they met
};

/// One rock with the mass, volume, momentum and angular momentum of both.
Rock merged(const Rock& target, const Rock& projectile);

/// What becomes of two rocks that met at this speed and impact parameter, and have bounced since. The first
/// is the target's remnant, and the second is the largest of the rest. Empty if the bounce stands, as it does
/// where any other outcome would gain energy.
std::vector<Rock> aftermath_of(const Rock& target, const Rock& projectile, double speed, double parameter,
                               const Circumstances& circumstances, RandomNumbers& random);

}  // namespace triptych::asteroids
