#include "compute/asteroids/sim/launches.hpp"

#include <gmock/gmock.h>

#include "tests/support/scenes.hpp"

namespace triptych::asteroids {
namespace {

std::vector<LaunchedBody> launches_from(const std::string& entries) {
    return launches_of(
        test::scene_from("format: 1\nkind: asteroids\ngenerator: {count: 1}\ndt: 0.5\nbox: {min: [-50, -50, "
                         "-50], max: [50, 50, 50]}\nlaunches: [" +
                         entries + "]"));
}

TEST(Stream, ItsBodiesHaveOneDensityKeepToItsWidthAndNeverOverlap) {
    const auto launches = launches_from(
        "{step: 3, position: [0, 0, 0], velocity: [3, 0, 4], radius: 1, max_radius: 2, mass: 5, width: 20, "
        "every: 2, count: 200}");
    ASSERT_EQ(launches.size(), 200);
    std::vector<Body> earlier;
    for (const LaunchedBody& launch : launches) {
        Body body = launch.body;
        EXPECT_GE(launch.step, 3);
        EXPECT_NEAR(body.mass, 5 * std::pow(body.radius, 3), 1e-12);
        EXPECT_LT(std::hypot(body.position[0], body.position[1], body.position[2]) + body.radius, 10.1);
        for (int axis = 0; axis < 3; ++axis)
            body.position[axis] -= body.velocity[axis] * 0.5 * static_cast<double>(launch.step);
        for (const Body& other : earlier)
            ASSERT_GE(std::hypot(body.position[0] - other.position[0], body.position[1] - other.position[1],
                                 body.position[2] - other.position[2]),
                      body.radius + other.radius);
        earlier.push_back(body);
    }
}

TEST(Stream, ALaterEntryJoinsInItsMidst) {
    const auto launches = launches_from(
        "{position: [0, 0, 0], velocity: [4, 0, 0], radius: 1, every: 1, count: 9}, {step: 4, position: [0, "
        "7, 0], radius: 3}");
    EXPECT_EQ(launches.at(5).body.radius, 3);
    EXPECT_EQ(launches.at(9).step, 8);
}

TEST(Stream, IsRefusedIfItsBodiesWouldOverlapEachOtherOrAWall) {
    EXPECT_THAT(
        [] { launches_from("{position: [0, 0, -46], velocity: [9, 0, 0], radius: 1, every: 3, width: 20}"); },
        testing::ThrowsMessage<InputError>(testing::HasSubstr("a wall")));
    EXPECT_THAT([] { launches_from("{position: [0, 0, 0], velocity: [1, 0, 0], radius: 1, every: 3}"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("raise 'every'")));
}

}  // namespace
}  // namespace triptych::asteroids
