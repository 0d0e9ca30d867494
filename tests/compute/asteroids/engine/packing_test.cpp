// The generator's dense fields, and what moves a field as a whole.
#include "compute/asteroids/engine/packing.hpp"

#include "compute/asteroids/engine/generator.hpp"
#include "tests/compute/asteroids/reference.hpp"
#include "tests/support/input.hpp"

namespace triptych::asteroids {
namespace {

TEST(Packing, APileIsDenseAndAtRestAroundItsCentre) {
    for (const double max_radius : {1.0, 4.0}) {
        const Triple axes{max_radius > 1 ? 1.5 : 1, 1, 1};
        const std::vector<Body> bodies = generate_bodies(
            {.shape = GeneratorSettings::Shape::pile, .count = 800, .max_radius = max_radius, .axes = axes},
            {}, {});
        EXPECT_THAT(reference::overlapping_pairs(bodies, {}), testing::IsEmpty());
        double volume = 4 * std::numbers::pi / 3;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            double reach = 0;
            double moment = 0;
            double momentum = 0;
            for (const Body& body : bodies) {
                reach = std::max(reach, fabs(body.position[axis]) + body.radius);
                moment += body.mass * body.position[axis];
                momentum += body.mass * body.velocity[axis];
            }
            volume *= reach;
            EXPECT_NEAR(moment, 0, 1e-9);
            EXPECT_NEAR(momentum, 0, 1e-9);
        }
        EXPECT_GT(solid_volume(bodies) / volume, 0.55);
    }
}

TEST(Packing, ABoxIsFilledToSixtyPercentWithAnyBoundaries) {
    using enum Boundary;
    for (const auto& boundaries :
         {on_all_axes(walls), on_all_axes(periodic), std::array{periodic, walls, open}}) {
        const GeneratorSettings settings{
            .count = 600, .max_radius = boundaries[0] == walls ? 3.0 : 1.0, .size = 500};
        const double side = std::cbrt(solid_volume(generate_bodies(settings, {}, {})) / 0.6);
        const Physics physics{.box = Box{{}, {side, side, side}, boundaries}};
        const std::vector<Body> bodies = generate_bodies(settings, physics, {});
        EXPECT_THAT(reference::overlapping_pairs(bodies, physics), testing::IsEmpty());
        for (const Body& body : bodies) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                ASSERT_LE(
                    fabs(body.position[axis] - side / 2) + (boundaries[axis] == walls ? body.radius : 0),
                    side / 2);
        }
    }
}

TEST(Packing, BodiesAvoidSolidAttractors) {
    const Physics physics{.attractors = {{{}, 1, 4}}};
    for (const std::size_t count : {50U, 500U}) {
        for (const Body& body : generate_bodies({.count = count, .size = 16}, physics, {}))
            ASSERT_GE(std::hypot(body.position[0], body.position[1], body.position[2]), 5);
    }
    EXPECT_THAT(
        [&] { generate_bodies({GeneratorSettings::Shape::pile, 50}, physics, SourceLocation("scene")); },
        test::refuses("scene", "generator.center"));
}

TEST(Packing, AColumnIsMovedAndSpunAsOne) {
    const std::vector<Body> bodies = generate_bodies({.shape = GeneratorSettings::Shape::column,
                                                      .count = 200,
                                                      .speed = 0,
                                                      .size = 6,
                                                      .height = 40,
                                                      .centre = {100, 0, 30},
                                                      .velocity = {0, 0, -2},
                                                      .spin = 0.5},
                                                     {}, {});
    EXPECT_THAT(reference::overlapping_pairs(bodies, {}), testing::IsEmpty());
    for (const Body& body : bodies) {
        EXPECT_LE(std::hypot(body.position[0] - 100, body.position[1]), 5);
        EXPECT_NEAR(body.position[2], 30, 19);
        EXPECT_NEAR(body.velocity[1] - bodies[0].velocity[1],
                    0.5 * (body.position[0] - bodies[0].position[0]), 1e-12);
        EXPECT_EQ(body.velocity[2], -2);
    }
}

}  // namespace
}  // namespace triptych::asteroids
