// What ring dynamics measures in a shearing box: dispersions, thickness, pressure and viscosity.
#pragma once

#include <span>

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// All means are weighted by mass. The collisional parts are means over the time since the last measurement,
/// and the others are of this moment.
struct RingMeasurement {
    u64 step = 0;
    double time = 0;
    double orbits = 0;     ///< the time in periods of the box's orbit
    Triple dispersion{};   ///< of the velocities, relative to the shear
    double thickness = 0;  ///< the standard deviation of z
    double optical_depth = 0, surface_density = 0;
    double filling_factor = 0;  ///< the part of the plane z = 0 that lies inside bodies
    double toomre_q = 0;        ///< 0 without mutual gravity
    /// A third of the trace of the pressure tensor, integrated over z.
    double local_pressure = 0, collisional_pressure = 0;
    /// Kinematic viscosities: the flux of angular momentum over the shear and the surface density.
    double local_viscosity = 0, collisional_viscosity = 0, gravitational_viscosity = 0;
};

/// A shearing box at one moment.
struct RingState {
    std::span<const Body> bodies;
    double shear_shift = 0;
    std::span<const double> stresses{};  ///< STRESS_WORDS for each body
    double elapsed = 0;                  ///< the time in which those were added up
    u64 step = 0;
    double time = 0;
};

RingMeasurement measure_ring(const RingState& state, const Physics& physics);

}  // namespace triptych::asteroids
