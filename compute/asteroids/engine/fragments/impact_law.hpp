// What an impact leaves of two bodies, by Leinhardt and Stewart 2012 (ApJ 745, 79).
#pragma once

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

struct ImpactLaw {
    double gravity = 1;  ///< the constant of gravity
    double dissipation =
        5;  ///< c*, the energy that disperses half of two equal bodies over their binding energy
    double coupling = 0.37;  ///< mu, from 1/3 if momentum decides the damage to 2/3 if energy does
    double strength = 0;     ///< the energy for each unit of mass that does so without gravity
    double density = 0;      ///< rho_1, at which the binding energy is taken; 0 takes the bodies' own
};

struct Impact {
    double target_mass, target_radius;  ///< of the heavier body
    double projectile_mass, projectile_radius;
    double speed;
    double parameter;  ///< the sine of the impact's angle: 0 is head-on
};

struct Verdict {
    enum class Regime : u8 { merger, rebound, hit_and_run, disruption };

    Regime regime;
    /// The mass of the largest remnant: of both in a disruption, and of the projectile in a hit-and-run.
    double remnant = 0;
};

Verdict judge(const Impact& impact, const ImpactLaw& law);

/// Divides `total` into the largest remnant and at most `most_debris` more masses, the largest first. None is
/// below `least`. The remnant is heavier than asked only if so few pieces cannot hold the rest otherwise.
std::vector<double> fragment_masses(double total, double remnant, double least, std::size_t most_debris);

}  // namespace triptych::asteroids
