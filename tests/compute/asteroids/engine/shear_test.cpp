// The shearing box and Bridges' law, against closed forms and references.
#include <gmock/gmock.h>

#include "compute/asteroids/engine/collision/restitution.h"
#include "compute/asteroids/engine/patch_generator.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/cases.hpp"
#include "tests/compute/asteroids/hill_reference.hpp"
#include "tests/compute/asteroids/reference.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/vector_targets.hpp"

namespace triptych::asteroids {
namespace {

/// A patch in a box that is not centred on the origin.
Case patch_case(std::size_t count, Physics physics, double vertical_frequency = 1) {
    physics.box = Box{{-6, -11, -1}, {9, 7, 1}, shearing_boundaries, 0.8, vertical_frequency};
    return {generate_patch({.count = count, .max_radius = 1.5, .speed = 3}, physics, {}), physics};
}

/// The largest error of a position or a velocity.
double error_against(const reference::HillDynamics& exact, Engine& engine) {
    double error = 0;
    for (std::size_t id = 0; const Body& body : engine.bodies()) {
        const auto [r, v] = exact.seen_from(body, id++);
        error = std::max({error, glm::length(r), glm::length(v)});
    }
    return error;
}

void expect_sheared_reference_steps(Device& device, u64 seeds) {
    for (u64 seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        test::Dice dice(seed + 1000);
        Case wanted = awkward_case(seed);
        if (!wanted.physics.box) continue;
        Box& box = *wanted.physics.box;
        box.boundaries = shearing_boundaries;
        box.omega = dice.one_of({0.01, 0.12}) / wanted.physics.dt;
        wanted.physics.attractors.clear();
        wanted.physics.gravity = {};
        if (dice.chance(0.3)) wanted.physics.bridges = {0.1, 0.3};
        wanted.bodies.resize(std::min<std::size_t>(wanted.bodies.size(), 60));
        const double height = box.min[2];
        for (Body& body : wanted.bodies) {
            body.position[2] -= height;
            body.velocity[1] -= 1.5 * box.omega * body.position[0];
        }
        const double shift = dice.between(-0.5, 0.5) * (box.max[1] - box.min[1]);
        const auto engine =
            wanted.start(device, {.precision = Precision::doubles, .extras = {.shear_shift = shift}});
        Totals totals{};
        for (int step = 0; step < 3; ++step) {
            reference::step_in_rounds(wanted.bodies, wanted.physics, totals, engine->shear_shift());
            engine->advance(1);
            ASSERT_EQ(engine->totals().collisions, totals.collisions);
            ASSERT_TRUE(have_same_bits(engine->bodies(), wanted.bodies));
        }
    }
}

using ShearingBox = test::DoubleDeviceTest;
ON_EVERY_DEVICE(ShearingBox);

TEST_P(ShearingBox, EpicyclesAreExactAtLongStepsThroughTheSlidingFaces) {
    for (const Collisions collisions : {Collisions::off, Collisions::bounce}) {
        Case patch = patch_case(12, {.dt = 0.7, .collisions = collisions}, 2.3);
        for (Body& body : patch.bodies) body.radius = 0;
        const auto engine = patch.start(*device_, {.precision = Precision::doubles});
        engine->advance(30);
        reference::HillDynamics exact(patch.bodies, patch.physics);
        exact.run_until(21, 21);
        EXPECT_LT(error_against(exact, *engine), 1e-11);
        for (const Body& body : engine->bodies()) {
            EXPECT_THAT(body.position[0], testing::AllOf(testing::Ge(-6), testing::Lt(9)));
            EXPECT_THAT(body.position[1], testing::AllOf(testing::Ge(-11), testing::Lt(7)));
        }
    }
}

TEST_P(ShearingBox, AMergerKeepsAngularMomentumInSpace) {
    Case pair = patch_case(30, {.dt = 1e-4, .collisions = Collisions::merge});
    pair.bodies = {{{0, 0, 0}, 1, {}, 1}, {{2.00005, 0, 0}, 1, {-1, 0, 0}, 1}};
    const auto engine = pair.start(*device_, {.precision = Precision::doubles});
    engine->advance(1);
    // Before it, the two turn with the box as one.
    const double inertia = 0.5 * 2 * 2 + 2 * 0.4;
    EXPECT_NEAR(engine->read({0, 1, 1})[0].rotor.spin[2], 0.8 * (inertia / (0.8 * std::cbrt(4)) - 1), 1e-3);
}

TEST_P(ShearingBox, AHardSphereKeepsItsAxisInSpace) {
    for (const Collisions collisions : {Collisions::off, Collisions::merge}) {
        const auto engine = patch_case(1, {.dt = 0.1, .collisions = collisions})
                                .start(*device_, {.precision = Precision::doubles,
                                                  .extras = {.rotors = {{{1, 0, 2}, 0, {}, 0}}}});
        engine->advance(10);
        EXPECT_THAT(engine->read({0, 1, 1})[0].rotor.spin,
                    testing::Pointwise(testing::DoubleNear(1e-12), {std::cos(0.8), -std::sin(0.8), 2.0}));
    }
}

TEST_P(ShearingBox, GivesTheBitsOfTestingEveryPair) {
    expect_sheared_reference_steps(*device_, test::seeds(24));
}

TEST(ShearingVectors, EveryInstructionSetGivesTheBitsOfTestingEveryPair) {
    CpuDevice device;
    test::on_every_vector_target([&] { expect_sheared_reference_steps(device, 24); });
}

TEST_P(ShearingBox, FollowsExactHardSphereDynamicsAndItsStress) {
    const Case patch = patch_case(30, {.dt = 0.004, .restitution = 0.9, .bridges = {0.3, 0.234}}, 2);
    const auto engine = patch.start(*device_, {.precision = Precision::doubles});
    engine->advance(400);
    reference::HillDynamics exact(patch.bodies, patch.physics);
    exact.run_until(1.6, 0.002);
    EXPECT_GT(exact.collisions, 20);
    EXPECT_EQ(engine->totals().collisions, exact.collisions);
    EXPECT_LT(error_against(exact, *engine), 2e-3);
    double shear_stress = 0;
    for (std::size_t word = 0; const double stress : engine->stresses())
        shear_stress += word++ % STRESS_WORDS == 3 ? stress : 0;
    EXPECT_NEAR(shear_stress / exact.shear_stress, 1, 1e-3);
}

TEST_P(ShearingBox, HeldGravityIsOfSecondOrder) {
    Case patch = patch_case(5, {.dt = 0.01});
    for (Body& body : patch.bodies) body.radius = 0;
    patch.physics.gravity = {1e-3, 2, 0};
    const auto speed_after = [&](u32 held_steps) {
        patch.physics.gravity.held_steps = held_steps;
        const auto engine = patch.start(*device_, {.precision = Precision::doubles});
        engine->advance(3);  // a hold may span calls
        engine->advance(29);
        return engine->bodies()[0].velocity[0];
    };
    const double exact = speed_after(1);
    EXPECT_NEAR((speed_after(16) - exact) / (speed_after(8) - exact), 4, 0.5);
}

TEST(ShearingOrder, BouncesConvergeWithTheSquareOfTheStep) {
    CpuDevice device;
    Case patch = patch_case(30, {.restitution = 0.6}, 2);
    reference::HillDynamics exact(patch.bodies, patch.physics);
    exact.run_until(0.8, 0.002);
    const auto error_with = [&](u64 steps) {
        patch.physics.dt = 0.8 / static_cast<double>(steps);
        const auto engine = patch.start(device);
        engine->advance(steps);
        return error_against(exact, *engine);
    };
    EXPECT_GT(error_with(100) / error_with(1600), 100);
}

using ShearingSingles = test::DeviceTest;
ON_EVERY_DEVICE(ShearingSingles);

TEST_P(ShearingSingles, FollowExactHardSphereDynamics) {
    if (GetParam() == "cpu") GTEST_SKIP() << "the processor computes in double precision";
    const Case patch = patch_case(30, {.dt = 0.008, .restitution = 0.9, .bridges = {0.3, 0.234}}, 2);
    const auto engine = patch.start(*device_, {.precision = Precision::singles});
    engine->advance(100);
    reference::HillDynamics exact(patch.bodies, patch.physics);
    exact.run_until(0.8, 0.002);
    EXPECT_EQ(engine->totals().collisions, exact.collisions);
    EXPECT_LT(error_against(exact, *engine), 5e-3);
}

TEST(BridgesLaw, IsAPowerOfTheSpeedUpToItsCap) {
    for (const double exponent : {0.01, 0.234, 2.0}) {
        for (const double ratio : {0.0, 0.5, 1.0, 1.001, 7.0, 1e4, 1e11}) {
            const double wanted = std::min(0.95, std::pow(ratio, -exponent));
            EXPECT_NEAR(bridges_restitution(ratio, exponent, 0.95) / wanted, 1, 1e-8) << ratio;
        }
    }
}

}  // namespace
}  // namespace triptych::asteroids
