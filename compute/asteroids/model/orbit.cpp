#include "compute/asteroids/model/orbit.hpp"

#include <algorithm>
#include <numbers>

#include "compute/asteroids/model/body.h"

namespace triptych::asteroids {
namespace {

using std::numbers::pi;

/// Stumpff's functions, which make one equation of Kepler's serve every conic.
struct Stumpff {
    double c = 0;
    double s = 0;

    explicit Stumpff(double z) {
        if (fabs(z) < 1) {  // the closed forms cancel here
            c = s = 1;
            for (int k = 9; k >= 1; --k) {
                c = 1 - z * c * (1.0 / ((2 * k + 1) * (2 * k + 2)));
                s = 1 - z * s * (1.0 / ((2 * k + 2) * (2 * k + 3)));
            }
            c /= 2;
            s /= 6;
            return;
        }
        const double root = sqrt(fabs(z));
        c = (1 - (z > 0 ? std::cos(root) : std::cosh(root))) / z;
        s = (root - (z > 0 ? std::sin(root) : std::sinh(root))) / (z * root);
    }
};

/// Solves q x + e x^3 S(alpha x^2) = span, with span >= 0 and at most half an orbit. The left side is convex,
/// so Newton's method comes straight down from any upper bound.
double universal_anomaly(double q, double e, double alpha, double span) {
    double x = std::min(span / q, std::cbrt(pi * pi * span / std::max(e, 1e-9)));
    const double root = sqrt(fabs(alpha));
    if (alpha > 0) x = std::min({x, pi / root, span * alpha + e / root});
    if (alpha < 0) x = std::min(x, std::asinh(span * root / q) / root);
    for (int iteration = 0; iteration < 200; ++iteration) {
        const Stumpff at(alpha * x * x);
        const double step = (q * x + e * x * x * x * at.s - span) / (q + e * x * x * at.c);
        x -= step;
        if (!(step > 1e-9 * x)) break;  // the error after a step is about its square
    }
    return x;
}

Triple cross(const Triple& a, const Triple& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The directions of the pericentre, and of the motion there.
std::array<Triple, 2> axes_of(const Orbit& orbit) {
    const double tilt = std::cos(orbit.inclination);
    const Triple to_node{std::cos(orbit.node), std::sin(orbit.node), 0};
    const Triple across{-tilt * to_node[1], tilt * to_node[0], std::sin(orbit.inclination)};
    const double cosine = std::cos(orbit.argument);
    const double sine = std::sin(orbit.argument);
    std::array<Triple, 2> axes{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        axes[0][axis] = cosine * to_node[axis] + sine * across[axis];
        axes[1][axis] = cosine * across[axis] - sine * to_node[axis];
    }
    return axes;
}

Triple offset_from(const Attractor& centre, const Body& body) {
    return {body.position[0] - centre.position[0], body.position[1] - centre.position[1],
            body.position[2] - centre.position[2]};
}

/// One over the semi-major axis. The energy gives it even where the eccentricity rounds to 1.
double inverse_axis(const Body& body, const Attractor& centre) {
    const Triple r = offset_from(centre, body);
    return 2 / sqrt(dot_3(r.data(), r.data())) - dot_3(body.velocity, body.velocity) / centre.gm;
}

/// An angle in degrees from 0 up to 360, with one that is a rounding error below 0 at 0.
double positive_degrees(double radians) {
    const double degrees = radians * (180 / pi);
    return degrees < -1e-12 ? degrees + 360 : fabs(degrees);
}

}  // namespace

double Orbit::mean_motion(double gm) const {
    const double alpha = fabs(1 - eccentricity) / pericentre;
    return alpha * sqrt(gm * alpha);
}

Triple Orbit::in_space(double x, double y) const {
    const std::array<Triple, 2> axes = axes_of(*this);
    return {x * axes[0][0] + y * axes[1][0], x * axes[0][1] + y * axes[1][1],
            x * axes[0][2] + y * axes[1][2]};
}

void put_on_orbit(Body& body, const Orbit& orbit, double gm, double time) {
    const double q = orbit.pericentre;
    const double e = orbit.eccentricity;
    const double alpha = (1 - e) / q;
    if (e < 1) time = std::remainder(time, 2 * pi / orbit.mean_motion(gm));
    const double x = std::copysign(universal_anomaly(q, e, alpha, sqrt(gm) * fabs(time)), time);
    const double z = alpha * x * x;
    const Stumpff at(z);
    const double width = sqrt(q * (1 + e));
    const double along = x * (1 - z * at.s);
    const double rate = sqrt(gm) / (q + e * x * x * at.c);
    const std::array<Triple, 2> axes = axes_of(orbit);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        body.position[axis] = (q - x * x * at.c) * axes[0][axis] + width * along * axes[1][axis];
        body.velocity[axis] = rate * (width * (1 - z * at.c) * axes[1][axis] - along * axes[0][axis]);
    }
}

std::optional<Orbit> orbit_of(const Body& body, const Attractor& centre) {
    const Triple r = offset_from(centre, body);
    const Triple v = std::to_array(body.velocity);
    const Triple h = cross(r, v);
    const double squared = dot_3(h.data(), h.data());
    if (centre.gm <= 0 || !std::isnormal(squared)) return std::nullopt;

    Triple e = cross(v, h);
    const double distance = sqrt(dot_3(r.data(), r.data()));
    for (std::size_t axis = 0; axis < 3; ++axis) e[axis] = e[axis] / centre.gm - r[axis] / distance;
    Orbit orbit{0, sqrt(dot_3(e.data(), e.data())), std::atan2(std::hypot(h[0], h[1]), h[2]),
                h[0] == 0 && h[1] == 0 ? 0 : std::atan2(h[0], -h[1]), 0};
    orbit.pericentre = squared / centre.gm / (1 + orbit.eccentricity);
    const std::array<Triple, 2> from_node = axes_of(orbit);
    orbit.argument = std::atan2(dot_3(e.data(), from_node[1].data()), dot_3(e.data(), from_node[0].data()));
    return orbit;
}

double time_since_pericentre(const Body& body, const Attractor& centre, const Orbit& orbit) {
    const Triple r = offset_from(centre, body);
    const double q = orbit.pericentre;
    const double e = orbit.eccentricity;
    const double alpha = inverse_axis(body, centre);
    // On an ellipse these are sqrt(a) sin E and cos E, of the eccentric anomaly E.
    double along = 0;
    double cosine = 0;
    if (e < 0.5) {  // the pericentre of a near circle is noise, and the anomaly must count from just there
        const std::array<Triple, 2> axes = axes_of(orbit);
        along = dot_3(r.data(), axes[1].data()) / sqrt(q * (1 + e));
        cosine = e + alpha * dot_3(r.data(), axes[0].data());
    } else {
        along = dot_3(r.data(), body.velocity) / (e * sqrt(centre.gm));
        cosine = (1 - alpha * sqrt(dot_3(r.data(), r.data()))) / e;
    }
    const double root = sqrt(fabs(alpha));
    double x = along;
    if (alpha > 0) x = std::atan2(root * along, cosine) / root;
    if (alpha < 0) x = std::asinh(root * along) / root;
    return (q * x + e * x * x * x * Stumpff(alpha * x * x).s) / sqrt(centre.gm);
}

Elements elements_of(const Body& body, const Attractor& centre) {
    constexpr double eccentricity_of_rounding = 1e-14;
    const double alpha = inverse_axis(body, centre);
    if (centre.gm <= 0 || !std::isfinite(alpha)) return {};
    Elements elements{.eccentricity = 1, .pericentre = 0};  // of a straight fall
    if (std::isfinite(1 / alpha)) elements.axis = 1 / alpha;
    std::optional<Orbit> orbit = orbit_of(body, centre);
    if (!orbit) return elements;
    if (!std::isfinite(orbit->eccentricity)) return {};
    if (orbit->eccentricity < eccentricity_of_rounding) orbit->argument = 0;
    elements.eccentricity = orbit->eccentricity;
    elements.inclination = positive_degrees(orbit->inclination);
    elements.node = positive_degrees(orbit->node);
    elements.argument = positive_degrees(orbit->argument);
    elements.pericentre = orbit->pericentre;
    const double anomaly =
        time_since_pericentre(body, centre, *orbit) * fabs(alpha) * sqrt(centre.gm * fabs(alpha));
    if (elements.axis && std::isfinite(anomaly))
        elements.mean_anomaly = alpha > 0 ? positive_degrees(anomaly) : anomaly * (180 / pi);
    return elements;
}

}  // namespace triptych::asteroids
