#include "compute/asteroids/checks.hpp"

#include <fmt/core.h>

#include <numbers>

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/generator.hpp"
#include "compute/asteroids/engine/readings.h"

namespace triptych::asteroids {
namespace {

std::unique_ptr<Engine> start_engine(Device& device, const std::vector<Body>& bodies,
                                     const Physics& physics) {
    std::unique_ptr<Engine> engine = make_engine(device, bodies, {.units = units_for(bodies, physics)});
    engine->configure(physics, plan_grid(bodies, physics, {}));
    return engine;
}

/// Unit spheres with rms speed 1 that fill 5 % of a periodic box.
std::unique_ptr<Engine> start_gas(Device& device, std::size_t count) {
    const double side = std::cbrt(static_cast<double>(count) * 4 / 3 * std::numbers::pi / 0.05);
    const Physics physics{.box = Box{{}, {side, side, side}, true}};
    return start_engine(device, generate_bodies({.count = count}, physics, {}), physics);
}

std::function<double()> gas_benchmark(Device& device, std::size_t count, u64 steps) {
    return [engine = std::shared_ptr(start_gas(device, count)), count, steps] {
        engine->advance(steps);
        return static_cast<double>(count * steps);
    };
}

std::function<double()> gravity_benchmark(Device& device) {
    const std::size_t count = device.info().is_gpu ? 65'536 : 4096;
    const Physics physics{.dt = 1e-3, .collisions = Collisions::off, .gravity = {.first_source = 0}};
    const std::vector<Body> bodies = generate_bodies({.count = count, .size = 1000}, physics, {});
    return [engine = std::shared_ptr(start_engine(device, bodies, physics)), count] {
        engine->advance(4);
        return static_cast<double>(4 * count * count);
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
        {"asteroids-gravity", "interactions", gravity_benchmark}};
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
}

}  // namespace triptych::asteroids
