// Makes random bodies for a scene's `generator`: a gas, a ring, a belt, a ball, two clouds, a pile or a
// column.
#pragma once

#include <span>

#include "compute/asteroids/model/model.hpp"
#include "compute/common/error.hpp"

namespace triptych::asteroids {

struct GeneratorSettings {
    enum class Shape : u8 { box, ring, belt, clouds, pile, column, patch, ball };
    /// A part of a belt whose bodies make `orbits` orbits while the heaviest planet makes `planet_orbits`.
    struct Resonance {
        int orbits = 1;
        int planet_orbits = 1;
        double share = 0;  ///< the fraction of all bodies
    };

    Shape shape = Shape::box;
    std::size_t count = 1000;
    u64 seed = 1;
    double min_radius = 1;
    double max_radius = 1;
    double size_exponent = 2.5;  ///< the number of bodies larger than r falls as r to the minus this
    double speed = 1;            ///< root mean square of the random part of the velocities
    double size = 100;   ///< the side of the cube, if there is no box; the outer radius; or that of a cloud
    double inner = 0.6;  ///< the inner radius, as a fraction of the outer one
    double thickness = 0.02;    ///< as a fraction of the outer radius
    double eccentricity = 0.1;  ///< the root mean square of a belt's eccentricities
    double approach = 1;        ///< the speed of one cloud as the other sees it
    double offset = 0.5;        ///< how far the clouds' centres miss each other, as a fraction of `size`
    double mass = 1;            ///< the mass of a body of radius `min_radius`
    bool is_even = false;       ///< a belt's semi-major axes are evenly spaced, not random
    std::vector<Resonance> resonances{};
    Triple axes{1, 1, 1};  ///< the proportions of a pile
    double height = 0;     ///< of a column; 0 takes one that the bodies fill loosely
    Triple centre{};       ///< is added to all positions
    Triple velocity{};     ///< is added to all velocities
    double spin = 0;       ///< the angular velocity around z, about the centre of mass

    /// Returns settings for the same field in finer or coarser grains. These settings' sizes are taken to be
    /// for `sized_for` bodies, and the result's are for `count`.
    [[nodiscard]] GeneratorSettings resized_from(std::size_t sized_for) const;
};

/// Bodies of equal density that overlap neither each other, solid attractors nor the `obstacles`. Rings and
/// belts lie around the x-y plane and orbit the first attractor, and resonate with the heaviest obstacle.
/// Throws InputError at `place` if the bodies do not fit.
std::vector<Body> generate_bodies(const GeneratorSettings& settings, const Physics& physics,
                                  const SourceLocation& place, std::span<const Body> obstacles = {});

}  // namespace triptych::asteroids
