#include "compute/asteroids/sim/orbit_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/asteroids/engine/precision.hpp"
#include "compute/asteroids/model/planet_contacts.hpp"
#include "compute/asteroids/model/planet_system.hpp"
#include "compute/asteroids/model/solar_system.hpp"
#include "compute/asteroids/sim/contact_settings.hpp"
#include "compute/asteroids/sim/settings.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

/// From this optical depth on a body collides about every hundred orbits, and the contacts decide the step.
constexpr double crowded_depth = 1e-3;
constexpr double solar_escape_distance = 1000;
constexpr double max_radians_in_step = 1e7;

double quantile(std::vector<double>& values, double fraction) {
    const auto nth =
        values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size()));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// Points do not count.
double median_radius_of(std::span<const Body> bodies) {
    std::vector<double> radii;
    for (std::size_t id = 0; id < bodies.size(); id += 1 + bodies.size() / 4096) {
        if (bodies[id].radius > 0) radii.push_back(bodies[id].radius);
    }
    return radii.empty() ? 0 : quantile(radii, 0.5);
}

std::shared_ptr<const std::vector<float>> yarkovsky_of(const Scene& scene, std::span<const Body> bodies,
                                                       std::span<const float> listed) {
    const double of_one_km = scene.real("forces.a2");
    if (!scene.flag("forces.yarkovsky")) listed = {};
    if (listed.empty() && of_one_km == 0) return nullptr;
    auto all = std::make_shared<std::vector<float>>(bodies.size());
    for (std::size_t id = 0; id < bodies.size(); ++id) {
        const double diameter = 2 * bodies[id].radius / kilometre;
        (*all)[id] = id < listed.size() && listed[id] != 0
                         ? listed[id]
                         : static_cast<float>(diameter > 1e-6 ? of_one_km / diameter : 0);
    }
    return all;
}

/// The time that the tightest bound pair takes for a radian, or 0 if there is none. Only a small field is
/// searched.
double shortest_binary_time(std::span<const Body> bodies, double constant) {
    double fastest = 0;
    for (std::size_t a = 0; a < bodies.size() && bodies.size() <= 4096; ++a) {
        for (const Body& other : bodies.first(a)) {
            const Motion relative = relative_to(motion_of(bodies[a]), motion_of(other));
            const double gm = constant * (bodies[a].mass + other.mass);
            const double distance = sqrt(dot_3(relative.position, relative.position));
            const double inverse_axis = 2 / distance - dot_3(relative.velocity, relative.velocity) / gm;
            if (inverse_axis > 0 && distance > bodies[a].radius + other.radius)
                fastest = std::max(fastest, inverse_axis * sqrt(gm * inverse_axis));
        }
    }
    return fastest > 0 ? 1 / fastest : 0;
}

/// The first key of the scene that only the Kepler method heeds, or nothing.
std::string_view key_that_needs_orbits(const Scene& scene) {
    if (scene.choice<Method>("integrator.method") == Method::kepler) return "integrator.method";
    if (scene.choice<Collisions>("collisions") == Collisions::planets) return "collisions";
    for (const std::string_view key : {"approaches", "escape_distance"}) {
        if (scene.find(key)) return key;
    }
    for (const std::string_view key : {"forces.relativity", "forces.j2", "forces.yarkovsky"}) {
        if (scene.flag(key)) return key;
    }
    for (const std::string_view key : {"forces.drag", "forces.radiation", "forces.a2"}) {
        if (scene.real(key) != 0) return key;
    }
    for (const std::string_view key : {"attractors", "planets"}) {
        if (std::ranges::any_of(items_of(scene, key), [](const yaml::SharedNode& node) {
                return !node->is_scalar() && node->find("j2") != nullptr;
            }))
            return key;
    }
    return {};
}

/// Why the scene cannot take the Kepler method, or nothing.
std::string obstacle_to_orbits(const Scene& scene, const Physics& physics) {
    if (physics.attractors.empty() || physics.attractors[0].gm <= 0)
        return "the scene has no first attractor that pulls";
    if (physics.attractors.size() > max_orbit_attractors)
        return fmt::format("the scene has more than {} attractors", max_orbit_attractors);
    if (physics.box) return "the scene has a box";
    if (physics.gravity.uniform != Triple()) return "the scene has uniform gravity";
    if (physics.bridges.exponent != 0 && physics.has_contacts())
        return "the restitution follows Bridges' law";
    if (scene.choice<Method>("integrator.method") == Method::leapfrog) return "integrator.method is leapfrog";
    return scene.choice<Precision>("precision") == Precision::singles ? "precision is single" : "";
}

Oblateness shape_in(const yaml::Node& node, std::string_view what) {
    Oblateness shape;
    const yaml::Node* j2 = node.find("j2");
    if (j2 == nullptr) return shape;
    const double radius =
        node.require("radius", fmt::format("{} with a j2", what)).as_real("radius", 0, max_magnitude);
    shape.j2_radius_squared = j2->as_real("j2", -1, 1) * radius * radius;
    if (const yaml::Node* pole = node.find("pole")) {
        shape.pole = pole->as_triple("pole", -max_magnitude, max_magnitude);
        const double length = sqrt(dot_3(shape.pole.data(), shape.pole.data()));
        if (length == 0) pole->refuse("pole", "a direction");
        for (double& part : shape.pole) part /= length;
    }
    return shape;
}

void read_shapes(const Scene& scene, Orbits& orbits) {
    const bool has_measured = scene.flag("forces.j2");
    if (is_solar(scene)) orbits.attractor_shapes.push_back(has_measured ? shape_of_sun() : Oblateness());
    for (const yaml::SharedNode& node : items_of(scene, "attractors"))
        orbits.attractor_shapes.push_back(shape_in(*node, "an attractor"));
    for (const yaml::SharedNode& node : items_of(scene, "planets")) {
        if (!node->is_scalar()) {
            orbits.planet_shapes.push_back(shape_in(*node, "a planet"));
        } else {
            orbits.planet_shapes.push_back(has_measured ? shape_of_planet(built_in_index(*node))
                                                        : Oblateness());
        }
    }
}

Forces forces_of(const Scene& scene, const FieldFacts& facts) {
    Forces forces{scene.flag("forces.relativity"), speed_of_light,
                  scene.real("forces.drag"),       scene.real("forces.gas_speed"),
                  scene.real("forces.radiation"),  facts.yarkovsky};
    if (scene.find("forces.light_speed")) forces.light_speed = scene.real("forces.light_speed");
    if (is_solar(scene)) return forces;
    const auto refuse = [&](std::string_view key, std::string_view remedy) {
        throw InputError(
            scene.place_of(key),
            fmt::format("{} needs {}, since the scene has no catalogue and no built-in planet", key, remedy));
    };
    if (scene.real("forces.a2") != 0) refuse("forces.a2", "the Sun and its units");
    if (scene.flag("forces.j2")) refuse("forces.j2", "to be replaced by a 'j2' in an attractor or a planet");
    if (!scene.find("forces.light_speed") && (forces.has_relativity || forces.radiation != 0))
        refuse(forces.has_relativity ? "forces.relativity" : "forces.radiation", "forces.light_speed");
    return forces;
}

}  // namespace

FieldFacts facts_of(const Scene& scene, std::span<const Body> bodies,
                    std::span<const float> listed_yarkovsky) {
    FieldFacts facts{static_cast<u32>(bodies.size()), NOBODY,
                     static_cast<u32>(items_of(scene, "planets").size())};
    const std::span small = bodies.first(facts.bodies - facts.named_planets);
    if (facts.named_planets != 0) facts.first_planet = static_cast<u32>(small.size());
    facts.yarkovsky = yarkovsky_of(scene, small, listed_yarkovsky);

    const Physics physics = physics_of(scene);
    facts.filling = filling_of(small.empty() ? bodies : small);
    facts.median_radius = median_radius_of(small.empty() ? bodies : small);
    if (physics.attractors.empty() || physics.attractors[0].gm <= 0) return facts;
    const Attractor& centre = physics.attractors[0];
    const std::span measured = small.empty() ? bodies : small;
    std::vector<double> distances;
    std::vector<double> sizes;
    std::vector<double> radii;
    double squared_radii = 0;
    for (std::size_t id = 0; id < measured.size(); id += 1 + measured.size() / 4096) {
        const Body& body = measured[id];
        const double distance =
            std::hypot(body.position[0] - centre.position[0], body.position[1] - centre.position[1],
                       body.position[2] - centre.position[2]);
        if (distance == 0 || (is_solar(scene) && distance < radius_of_sun)) continue;
        distances.push_back(distance);
        // A comet at its perihelion does not stay there.
        sizes.push_back(std::max(
            distance, std::min(1 / fabs(2 / distance - dot_3(body.velocity, body.velocity) / centre.gm),
                               1e3 * distance)));
        radii.push_back(body.radius / distance);
        squared_radii += body.radius * body.radius;
    }
    if (distances.empty()) return facts;
    const double inner = quantile(sizes, 0.1);
    const double middle = quantile(distances, 0.5);
    facts.orbit_time = inner * sqrt(inner / centre.gm);
    facts.relative_radius = quantile(radii, 0.5);
    if (scene.flag("gravity.mutual"))
        facts.binary_time = shortest_binary_time(small, physics.gravity.constant);
    if (!small.empty())
        facts.optical_depth = squared_radii / static_cast<double>(distances.size()) *
                              static_cast<double>(small.size() - 1) / (middle * middle);
    return facts;
}

bool follows_orbits(const Scene& scene, const FieldFacts& facts) {
    const Physics physics = physics_of(scene);
    const std::string obstacle = obstacle_to_orbits(scene, physics);
    const std::string_view key = key_that_needs_orbits(scene);
    const std::string_view soft_key = key_that_needs_soft_contacts(scene);
    if (!soft_key.empty() && !key.empty())
        throw InputError(scene.place_of(soft_key),
                         fmt::format("'{}' cannot be combined with '{}', which works only for orbits around "
                                     "an attractor, with hard contacts",
                                     soft_key, key));
    if (key.empty()) {
        const bool is_crowded = physics.has_contacts() && facts.optical_depth >= crowded_depth;
        return obstacle.empty() && soft_key.empty() &&
               (is_solar(scene) || !(is_crowded || starts_soft(scene, facts)));
    }
    if (obstacle.empty()) return true;
    throw InputError(scene.place_of(key),
                     key == "integrator.method"
                         ? "the Kepler method cannot be used, since " + obstacle
                         : fmt::format("what '{}' asks for needs the Kepler method, but {}", key, obstacle));
}

Orbits orbits_of(const Scene& scene, const FieldFacts& facts) {
    Orbits orbits{scene.real("integrator.tolerance"), facts.first_planet, facts.named_planets};
    if (is_solar(scene)) {
        orbits.centre_radius = radius_of_sun;
        orbits.escape_distance = solar_escape_distance;
    }
    if (scene.find("approaches")) orbits.approach_distance = scene.real("approaches");
    orbits.keeps_bound_bodies = !scene.find("escape_distance");
    if (!orbits.keeps_bound_bodies) orbits.escape_distance = scene.real("escape_distance");
    orbits.forces = forces_of(scene, facts);
    read_shapes(scene, orbits);
    if (is_solar(scene)) return orbits;
    // Drag would take a body ever closer to a centre that it can pass through, in ever shorter steps.
    const Physics physics = physics_of(scene);
    const bool is_met = physics.collisions != Collisions::off && physics.collisions != Collisions::detect;
    if (is_met || orbits.forces.drag != 0 || orbits.forces.radiation != 0)
        orbits.centre_radius = physics.attractors[0].radius;
    orbits.is_centre_solid = is_met && orbits.centre_radius > 0;
    return orbits;
}

u64 substeps_of(const Scene& scene, const Physics& physics, const FieldFacts& facts) {
    if (facts.orbit_time == 0) return 1;
    const double radians = physics.dt / facts.orbit_time;
    if (radians > max_radians_in_step)
        scene.require("dt").refuse(
            "dt", fmt::format("at most {:.3g}, which is over a million orbits of these bodies",
                              max_radians_in_step * facts.orbit_time));
    if (!physics.has_contacts() && !physics.has_mutual_kicks()) return 1;
    // Two bodies that meet are off their chords by unequal amounts, which go with the cube of the angle.
    const double longest =
        physics.has_contacts() ? std::clamp(std::cbrt(4 * facts.relative_radius), 0.02, 0.05) : 0.05;
    const double of_binary =
        facts.binary_time > 0 ? std::min(physics.dt / facts.binary_time / 0.01, max_radians_in_step) : 0;
    return static_cast<u64>(std::ceil(std::max(radians / longest, of_binary)));
}

}  // namespace triptych::asteroids
