#pragma once

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// A conic around a centre: an ellipse, a parabola or a hyperbola. Angles are in radians.
struct Orbit {
    double pericentre = 1;  ///< its distance
    double eccentricity = 0;
    double inclination = 0;
    double node = 0;      ///< the longitude of the ascending one
    double argument = 0;  ///< of the pericentre

    /// Negative for a hyperbola, and infinite for a parabola.
    [[nodiscard]] double semi_major_axis() const { return pericentre / (1 - eccentricity); }
    /// Radians of mean anomaly in a unit of time.
    [[nodiscard]] double mean_motion(double gm) const;
    /// From the orbit's plane, with x towards the pericentre, into space.
    [[nodiscard]] Triple in_space(double x, double y) const;
};

/// Sets the body's position and velocity, relative to the centre, to those `time` after the pericentre.
void put_on_orbit(Body& body, const Orbit& orbit, double gm, double time);

/// The conic that the body would follow if only `centre` pulled it. Nothing if it has none, as in a straight
/// fall.
std::optional<Orbit> orbit_of(const Body& body, const Attractor& centre);

}  // namespace triptych::asteroids
