#include "compute/asteroids/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/generator.hpp"
#include "compute/asteroids/engine/readings.h"
#include "compute/asteroids/model/orbit.hpp"
#include "compute/asteroids/model/solar_system.hpp"

namespace triptych::asteroids {
namespace {

std::unique_ptr<Engine> start_engine(Device& device, const std::vector<Body>& bodies,
                                     const Physics& physics) {
    std::unique_ptr<Engine> engine =
        make_engine(device, bodies,
                    {.precision = physics.orbits ? Precision::doubles : Precision::automatic,
                     .units = units_for(bodies, physics)});
    engine->configure(physics, plan_grid(bodies, physics, {}));
    return engine;
}

/// Unit spheres with rms speed 1 that fill 5 % of a periodic box.
std::unique_ptr<Engine> start_gas(Device& device, std::size_t count) {
    const double side = std::cbrt(static_cast<double>(count) * 4 / 3 * std::numbers::pi / 0.05);
    const Physics physics{.box = Box{{}, {side, side, side}, on_all_axes(Boundary::periodic)}};
    return start_engine(device, generate_bodies({.count = count}, physics, {}), physics);
}

std::function<double()> gas_benchmark(Device& device, std::size_t count, u64 steps) {
    return [engine = std::shared_ptr(start_gas(device, count)), count, steps] {
        engine->advance(steps);
        return static_cast<double>(count * steps);
    };
}

/// A loose ball of bodies at rest that pull each other.
std::unique_ptr<Engine> start_ball(Device& device, std::size_t count, GravityMethod method) {
    const Physics physics{
        .dt = 1e-3, .collisions = Collisions::off, .gravity = {.first_source = 0, .method = method}};
    return start_engine(
        device,
        generate_bodies({.shape = GeneratorSettings::Shape::ball, .count = count, .speed = 0, .size = 1000},
                        physics, {}),
        physics);
}

std::function<double()> gravity_benchmark(Device& device) {
    const std::size_t count = device.info().is_gpu ? 65'536 : 4096;
    return [engine = std::shared_ptr(start_ball(device, count, GravityMethod::direct)), count] {
        engine->advance(4);
        return static_cast<double>(4 * count * count);
    };
}

std::function<double()> tree_benchmark(Device& device) {
    const std::size_t count =
        device.info().is_gpu ? 1'000'000 : (device.info().kind == DeviceKind::cpu ? 100'000 : 20'000);
    return [engine = std::shared_ptr(start_ball(device, count, GravityMethod::tree)), count] {
        engine->advance(2);
        return static_cast<double>(2 * count);
    };
}

/// The physics of `count` bodies and then `planets` planets around the Sun.
Physics solar_physics(double dt, std::size_t count, u32 planets) {
    const auto first_planet = static_cast<u32>(count);
    return {.dt = dt,
            .collisions = Collisions::planets,
            .attractors = {{{}, gm_of_sun}},
            .gravity = {gm_of_sun, 0, first_planet, true},
            .orbits = Orbits{
                .first_planet = first_planet, .named_planets = planets, .centre_radius = radius_of_sun}};
}

/// A main belt among all planets and the Moon, in steps of ten days.
std::function<double()> orbit_benchmark(Device& device) {
    const std::size_t count = device.info().is_gpu ? 1'500'000 : 50'000;
    const Physics physics = solar_physics(10, count, built_in_planets);
    std::vector<Body> bodies = generate_bodies({.shape = GeneratorSettings::Shape::belt,
                                                .count = count,
                                                .min_radius = 1e-8,
                                                .max_radius = 1e-8,
                                                .speed = 0,
                                                .size = 3.3,
                                                .inner = 0.65,
                                                .thickness = 0.15,
                                                .eccentricity = 0.15,
                                                .mass = 1e-17},
                                               physics, {});
    for (const Body& planet : planets_at(2'460'000.5)) bodies.push_back(planet);
    return [engine = std::shared_ptr(start_engine(device, bodies, physics)), count] {
        engine->advance(50);
        return static_cast<double>(50 * count);
    };
}

void expect_near(std::string_view what, double found, double wanted, double tolerance) {
    if (!(fabs(found - wanted) <= tolerance))
        throw std::runtime_error(fmt::format("{} is {}, not {}", what, found, wanted));
}

double energy_of(const std::vector<Body>& bodies) {
    double energy = 0;
    for (const Body& body : bodies) energy += kinetic_energy(&body);
    return energy;
}

void check_tree(Device& device) {
    std::array<std::vector<Body>, 2> ends;
    for (std::size_t i = 0; const GravityMethod method : {GravityMethod::direct, GravityMethod::tree}) {
        const auto ball = start_ball(device, 500, method);
        ball->advance(1);
        ends[i++] = ball->bodies();
    }
    for (std::size_t id = 0; id < ends[0].size(); ++id) {
        for (std::size_t axis = 0; axis < 3; ++axis) ends[1][id].velocity[axis] -= ends[0][id].velocity[axis];
    }
    expect_near("the tree's relative error", sqrt(energy_of(ends[1]) / energy_of(ends[0])), 0,
                Gravity().tolerance);
}

/// A comet goes round the Sun in one step, and a rock that falls on the Earth arrives at the speed that
/// energy demands.
void check_orbits(Device& device) {
    const Body earth = planets_at(span_of_planets[0])[index_of_earth];
    Body rock{{}, 0, {}, massless};
    Body comet = rock;
    std::ranges::copy(earth.position, rock.position);
    std::ranges::copy(earth.velocity, rock.velocity);
    rock.position[2] += 2 * earth.radius;
    const auto fall = start_engine(device, {rock, earth}, solar_physics(1, 1, 1));
    fall->advance(1);
    const std::vector<OrbitEvent> events = fall->take_orbit_events();
    expect_near("the number of impacts on the Earth", static_cast<double>(events.size()), 1, 0);
    expect_near("an impact's speed over that of a free fall",
                -events[0].relative.velocity[2] / sqrt(gm_of_sun * earth.mass / earth.radius), 1, 1e-5);

    const Orbit orbit{0.05, 0.99};
    put_on_orbit(comet, orbit, gm_of_sun, 0);
    const auto turn = start_engine(device, {comet},
                                   solar_physics(2 * std::numbers::pi / orbit.mean_motion(gm_of_sun), 1, 0));
    turn->advance(1);
    expect_near("y after a comet's orbit", turn->bodies()[0].position[1], 0, 1e-8);
}

}  // namespace

std::vector<Benchmark> benchmarks() {
    return {
        {"asteroids-gas", "body-steps", [](Device& device) { return gas_benchmark(device, 100'000, 40); }},
        {"asteroids-million", "body-steps",
         [](Device& device) { return gas_benchmark(device, 1'000'000, 20); }},
        {"asteroids-4-million", "body-steps",
         [](Device& device) {
             if (!device.info().is_gpu) throw UnsupportedError("it is meant for a GPU");
             return gas_benchmark(device, 4'000'000, 50);
         }},
        {"asteroids-gravity", "interactions", gravity_benchmark},
        {"asteroids-tree", "body-steps", tree_benchmark},
        {"asteroids-orbits", "body-steps", orbit_benchmark}};
}

void check_answers(Device& device) {
    // Worked out by hand: they touch at t = 1.2, with the normal (0.8, 0.6, 0).
    const auto impact =
        start_engine(device, {{{0, 0, 0}, 1, {2, 0, 0}, 1}, {{6, 1.8, 0}, 2, {-1, 0, 0}, 3}}, {.dt = 0.5});
    impact->advance(4);
    const double rounding = impact->is_in_single_precision() ? 1e-5 : 1e-12;
    const Body light = impact->bodies()[0];
    expect_near("x after an oblique impact", light.position[0], 1.696, rounding);
    expect_near("vy after an oblique impact", light.velocity[1], -2.16, rounding);

    constexpr std::size_t count = 5000;
    constexpr double enskog_pairs_per_body_step = 0.0111127;
    const auto gas = start_gas(device, count);
    const double energy = energy_of(gas->bodies());
    gas->advance(100);
    expect_near("a gas's energy", energy_of(gas->bodies()), energy, 10 * rounding * energy);
    expect_near("its collision rate over Enskog's",
                static_cast<double>(gas->totals().collisions) / (100 * count * enskog_pairs_per_body_step), 1,
                0.07);
    expect_near("its number of overlaps", static_cast<double>(gas->overlaps().size()), 0, 0);
    if (!device.info().cuts_loops) check_tree(device);
    if (device.info().has_doubles) check_orbits(device);
}

}  // namespace triptych::asteroids
