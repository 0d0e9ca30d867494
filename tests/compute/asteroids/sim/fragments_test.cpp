// Scenes with `collisions: fragment`, from their keys to their bodies.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compute/asteroids/batch/checkpoint.hpp"
#include "compute/asteroids/engine/dynamics/spin.h"
#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/cases.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::asteroids {
namespace {

class Fragments : public test::DoubleDeviceTest {
protected:
    static constexpr const char* cloud =
        "generator: {count: 30, size: 12, speed: 6, max_radius: 2}\ndt: 0.02\n"
        "fragments: {budget: 150, per_impact: 12}\n";

    static Scene scene_of(const std::string& keys) {
        return test::scene_from("format: 1\nkind: asteroids\nprecision: double\ncollisions: fragment\n" +
                                keys);
    }
    static Stepper start(const Scene& scene, Device& device) {
        const InitialState initial = initial_state_of(scene, RunContext::silent());
        return {scene, device, initial.bodies, initial_run_state(scene, initial)};
    }
    std::string table(const std::string& rows) {
        return "bodies: " + folder_.write("bodies.csv", "x,y,z,vx,vy,vz,radius,mass\n" + rows) + "\n";
    }

    /// The mass, the momentum and the angular momentum.
    static std::array<double, 7> totals_of(Stepper& stepper) {
        std::array<double, 7> totals{};
        stepper.engine().for_each([&](u32 /*id*/, const Reading& reading) {
            const Body& body = reading.body;
            Triple moment{};
            cross_3(body.position, body.velocity, moment.data());
            totals[0] += body.mass;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                totals[1 + axis] += body.mass * body.velocity[axis];
                totals[4 + axis] +=
                    body.mass * moment[axis] + moment_of_inertia(&body) * reading.rotor.spin[axis];
            }
        });
        return totals;
    }

    test::ScratchFolder folder_;
    CpuDevice cpu_;
};
ON_EVERY_DEVICE(Fragments);

TEST_P(Fragments, TheLargestRemnantFollowsTheLaw) {
    const double threshold = 5 * 0.6 * 2 / std::cbrt(2);
    for (const double energy : {0.5, 1.0, 1.5, 3.0}) {
        const double speed = sqrt(8 * energy * threshold);
        Stepper stepper =
            start(scene_of(table(fmt::format("0,0,0,0,0,0,1,1\n-2.001,0,0,{},0,0,1,1\n", speed)) +
                           "gravity: {mutual: true}\ndt: 0.001\n"),
                  *device_);
        stepper.advance(2);
        EXPECT_NEAR(stepper.engine().bodies()[0].mass / 2,
                    energy < 1.8 ? 1 - 0.5 * energy : 0.1 * std::pow(energy / 1.8, -1.5), 1e-4);
        EXPECT_THAT(stepper.engine().overlaps(), testing::IsEmpty());
    }
}

TEST_P(Fragments, ACascadeKeepsMassAndBothMomentaWithinItsBudget) {
    Stepper stepper =
        start(scene_of(std::string(cloud) + "gravity: {mutual: true}\nrestitution: 0.5\n"), *device_);
    const std::array before = totals_of(stepper);
    stepper.advance(40);
    EXPECT_THAT(totals_of(stepper), testing::Pointwise(testing::DoubleNear(1e-8), before));
    EXPECT_GT(stepper.engine().count(), 100);
    EXPECT_LE(stepper.engine().count(), 180);
}

TEST_P(Fragments, ACascadeResumesToTheBitsOfTheCpusUnbrokenRun) {
    const Scene scene =
        scene_of(std::string(cloud) +
                 "box: {min: [0, 0, 0], max: [14, 14, 14], boundary: [periodic, walls, periodic]}\n"
                 "launches: [{step: 25, position: [7, 7, 7], velocity: [9, 0, 0]}]\n");
    Stepper whole = start(scene, cpu_);
    whole.advance(40);
    Stepper first = start(scene, *device_);
    for (int step = 0; step < 15; ++step) first.advance(1);
    const InitialState initial = initial_state_of(scene, RunContext::silent());
    const Checkpoint checkpoint(folder_.path(""), scene, initial);
    checkpoint.save(first, {});
    SavedRun saved = checkpoint.load();
    saved.state.facts = initial.facts;
    Stepper second(scene, *device_, saved.bodies, saved.state);
    second.advance(25);
    EXPECT_GT(whole.engine().count(), 100);
    EXPECT_TRUE(have_same_bits(second.engine().bodies(), whole.engine().bodies()));
}

TEST_P(Fragments, BesidePlanetsTheyTakeIdsThatPullNothing) {
    for (const std::string method : {"kepler", "leapfrog"}) {
        Stepper stepper = start(
            scene_of(
                table("10,0,0,0,0.3,0,0.1,1e-6\n10,-0.25,0,0,0.5,0,0.1,1e-6\n-20,1.2,0,0,-1.2,0,0.1,1e-6\n") +
                "attractors: [{gm: 1}]\ndt: 0.1\nfragments: {budget: 20}\nintegrator: {method: " + method +
                "}\nplanets: [{name: Blue, position: [-20, 0, 0], velocity: [0, -0.2, 0], mass: 1e-5, "
                "radius: 1}]\n"),
            *device_);
        stepper.advance(4);
        const std::vector<Body> bodies = stepper.engine().bodies();
        ASSERT_EQ(bodies.size(), 24) << method;
        EXPECT_NEAR(bodies[22].mass, 2e-6 / 22, 1e-8) << method;
        EXPECT_EQ(bodies[2].mass, 0) << method;
        EXPECT_NEAR(bodies[23].mass, 1.1e-5, 1e-12) << method;
    }
}

TEST_P(Fragments, ARunningFieldMakesRoomForThem) {
    Scene scene = scene_of(table("0,0,0,0,0,0,1,1\n-2.5,0,0,20,0,0,1,1\n") + "dt: 0.01\n");
    scene.set("collisions", yaml::scalar("bounce"));
    Stepper stepper = start(scene, *device_);
    const u32 capacity = stepper.engine().capacity();
    scene.set("collisions", yaml::scalar("fragment"));
    stepper.configure(scene);
    stepper.advance(3);
    EXPECT_EQ(stepper.engine().count(), 100);
    EXPECT_EQ(stepper.engine().capacity(), capacity + 10'000);
}

}  // namespace
}  // namespace triptych::asteroids
