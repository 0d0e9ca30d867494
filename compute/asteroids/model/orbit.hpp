// Kepler orbits: from orbital elements to a position and velocity, and back.
#pragma once

#include "compute/asteroids/model/model.hpp"

namespace triptych::asteroids {

/// A conic around a centre: an ellipse, a parabola or a hyperbola. Angles are in radians.
struct Orbit {
    double pericentre = 1;  ///< the least distance from the centre
    double eccentricity = 0;
    double inclination = 0;
    double node = 0;      ///< the longitude of the ascending node
    double argument = 0;  ///< the argument of the pericentre

    /// Negative for a hyperbola, and infinite for a parabola.
    [[nodiscard]] double semi_major_axis() const { return pericentre / (1 - eccentricity); }
    /// Radians of mean anomaly in a unit of time.
    [[nodiscard]] double mean_motion(double gm) const;
    /// Converts a point in the orbit's plane, with x towards the pericentre, to one in space.
    [[nodiscard]] Triple in_space(double x, double y) const;
};

/// Sets the body's position and velocity, relative to the centre, to those `time` after the pericentre.
void put_on_orbit(Body& body, const Orbit& orbit, double gm, double time);

/// The conic that the body would follow if only `centre` pulled it. Nothing if it has none, as in a straight
/// fall.
std::optional<Orbit> orbit_of(const Body& body, const Attractor& centre);

/// The time since the body passed the pericentre of `orbit`, which is its `orbit_of`. On an ellipse it is
/// within half a period of 0.
double time_since_pericentre(const Body& body, const Attractor& centre, const Orbit& orbit);

/// Osculating elements as tables give them, with angles in degrees. One that is not defined is empty. An
/// orbit in the x-y plane has its node on the x axis, and a circle has its pericentre at the node.
struct Elements {
    std::optional<double> axis{}, eccentricity{}, inclination{}, node{}, argument{};
    std::optional<double> mean_anomaly{};  ///< from 0 to 360 on an ellipse, and signed on a hyperbola
    std::optional<double> pericentre{};
};

Elements elements_of(const Body& body, const Attractor& centre);

}  // namespace triptych::asteroids
