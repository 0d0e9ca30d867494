// Soft contacts in a shearing box and under Bridges' law.
#include <gmock/gmock.h>

#include "compute/asteroids/engine/patch_generator.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/cases.hpp"
#include "tests/compute/asteroids/hill_reference.hpp"
#include "tests/support/devices.hpp"

namespace triptych::asteroids {
namespace {

Case soft_patch(std::size_t count, double width, Physics physics) {
    physics.box = Box{{-6, -11, -1}, {width - 6, width - 8, 1}, shearing_boundaries, 0.8, 2};
    return {generate_patch({.count = count, .max_radius = 1.5, .speed = 3}, physics, {}), physics};
}

TEST(SoftPatch, StiffSpringsFollowHardSpheresAndTheirStress) {
    const Case patch = soft_patch(
        30, 15,
        {.dt = 0.4, .restitution = 0.9, .soft = SoftContacts{0, 0, 0, 1e-4}, .bridges = {0.3, 0.234}});
    CpuDevice device(1);
    const auto engine = patch.start(device);
    engine->advance(2);
    reference::HillDynamics exact(patch.bodies, patch.physics);
    exact.run_until(0.8, 0.002);
    EXPECT_GT(exact.collisions, 10);
    EXPECT_EQ(engine->totals().collisions, exact.collisions);
    for (std::size_t id = 0; const Body& body : engine->bodies())
        EXPECT_LT(glm::length(exact.seen_from(body, id++).first), 0.03);
    double shear_stress = 0;
    for (std::size_t word = 0; const double stress : engine->stresses())
        shear_stress += word++ % STRESS_WORDS == 3 ? stress : 0;
    EXPECT_NEAR(shear_stress / exact.shear_stress, 1, 0.02);
}

TEST(SoftPatch, AFreeBodyKeepsItsEpicycleAndItsAxisInSpace) {
    const Case patch = soft_patch(1, 15, {.dt = 0.5, .soft = SoftContacts{0.5}});
    CpuDevice device(1);
    const auto engine = patch.start(device, {.extras = {.rotors = {{{1, 0, 2}, 0, {}, 0}}}});
    engine->advance(20);
    reference::HillDynamics exact(patch.bodies, patch.physics);
    exact.run_until(10, 10);
    const Reading body = engine->read({0, 1, 1})[0];
    EXPECT_LT(glm::length(exact.seen_from(body.body, 0).first), 1e-9);
    EXPECT_THAT(body.rotor.spin,
                testing::Pointwise(testing::DoubleNear(1e-9), {std::cos(8.0), -std::sin(8.0), 2.0}));
}

using SoftPatches = test::DoubleDeviceTest;
ON_EVERY_DEVICE(SoftPatches);

TEST_P(SoftPatches, HaveTheSameBitsOnAnyDeviceAndGridAndAfterARestart) {
    const bool is_large = device_->info().kind == DeviceKind::cpu;
    Case patch = soft_patch(is_large ? 1500 : 30, is_large ? 100 : 15,
                            {.dt = 0.05, .soft = SoftContacts{0.5, 0.1, 0, 0.02}, .bridges = {0.3, 0.234}});
    CpuDevice one_thread(1);
    const auto unbroken = patch.start(one_thread);
    unbroken->advance(12);
    patch.grid.cell_size = 5;
    const auto first = patch.start(*device_, {.precision = Precision::doubles});
    first->advance(7);
    patch.bodies = first->bodies();
    const auto second = patch.start(*device_, {.precision = Precision::doubles, .extras = first->extras()});
    second->advance(5);
    EXPECT_GT(unbroken->totals().collisions, 5);
    EXPECT_TRUE(have_same_bits(second->bodies(), unbroken->bodies()));
    EXPECT_EQ(second->stresses(), unbroken->stresses());
}

using SoftImpacts = test::DeviceTest;
ON_EVERY_DEVICE(SoftImpacts);

TEST_P(SoftImpacts, FollowBridgesLaw) {
    for (const double critical_speed : {2.0, 0.3, 0.01, 1e-4}) {
        const auto engine = Case{{{{0, 0, 0}, 1, {1, 0, 0}, 1}, {{3.7, 0, 0}, 2, {}, 5}},
                                 {.dt = 1, .soft = SoftContacts(), .bridges = {critical_speed, 0.234}}}
                                .start(*device_);
        engine->advance(1);
        EXPECT_NEAR(engine->bodies()[1].velocity[0] - engine->bodies()[0].velocity[0],
                    std::min(1.0, std::pow(critical_speed, 0.234)), 0.012);
    }
}

}  // namespace
}  // namespace triptych::asteroids
