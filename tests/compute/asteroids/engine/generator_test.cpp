#include "compute/asteroids/engine/generator.hpp"

#include "compute/asteroids/model/orbit.hpp"
#include "tests/compute/asteroids/reference.hpp"
#include "tests/support/input.hpp"

namespace triptych::asteroids {
namespace {

TEST(Generator, MakesBodiesThatDoNotOverlapAndThatFollowTheSeed) {
    for (u64 seed = 0; seed < 6; ++seed) {
        Physics physics;
        if (seed % 3 != 0)
            physics.box = Box{{-20, -20, -20},
                              {20, 20, 20},
                              on_all_axes(seed % 3 == 1 ? Boundary::periodic : Boundary::walls)};
        const GeneratorSettings settings{.count = 700, .seed = seed, .max_radius = 6, .size = 40};
        const std::vector<Body> bodies = generate_bodies(settings, physics, {});
        ASSERT_EQ(bodies.size(), 700);
        EXPECT_THAT(reference::overlapping_pairs(bodies, physics), testing::IsEmpty());
        EXPECT_EQ(generate_bodies(settings, physics, {}).back().velocity[0], bodies.back().velocity[0]);
        EXPECT_NE(generate_bodies({.count = 700, .seed = 99}, physics, {}).back().velocity[0],
                  bodies.back().velocity[0]);
    }
}

TEST(Generator, PutsARingOnCircularOrbits) {
    for (const Body& body :
         generate_bodies({.shape = GeneratorSettings::Shape::ring, .count = 50, .speed = 0, .thickness = 0},
                         {.attractors = {{{}, 900}}}, {})) {
        const double distance = std::hypot(body.position[0], body.position[1]);
        EXPECT_NEAR(distance, 80, 20);
        EXPECT_NEAR(body.position[0] * body.velocity[1] - body.position[1] * body.velocity[0],
                    std::sqrt(900 * distance), 1e-9);
    }
}

TEST(Generator, EveryShapeAvoidsOverlapsAndObstacles) {
    const Physics physics{.attractors = {{{5, 0, 0}, 900}}};
    const std::vector<Body> moon{{{60, 0, 0}, 15, {}, 1}};
    for (const auto shape :
         {GeneratorSettings::Shape::ring, GeneratorSettings::Shape::belt, GeneratorSettings::Shape::clouds}) {
        std::vector<Body> bodies =
            generate_bodies({.shape = shape, .count = 600, .max_radius = 5, .size = 60}, physics, {}, moon);
        bodies.push_back(moon[0]);
        EXPECT_THAT(reference::overlapping_pairs(bodies, physics), testing::IsEmpty());
    }
}

TEST(Generator, ABeltHasTheElementsThatItIsAskedFor) {
    const Physics physics{.attractors = {{{5, 0, 0}, 900}}};
    std::array<double, 2> squares{};
    for (const Body& body : generate_bodies(
             {.shape = GeneratorSettings::Shape::belt, .count = 1000, .speed = 0, .thickness = 0.2}, physics,
             {})) {
        const Orbit orbit = *orbit_of(body, physics.attractors[0]);
        ASSERT_NEAR(orbit.semi_major_axis(), 80, 20);
        squares[0] += orbit.eccentricity * orbit.eccentricity / 1000;
        squares[1] += orbit.inclination * orbit.inclination / 1000;
    }
    EXPECT_NEAR(sqrt(squares[0]), 0.1, 0.01);
    EXPECT_NEAR(sqrt(squares[1]), 0.2, 0.02);
}

TEST(Generator, CloudsHeadForEachOtherAndKeepTheirMassAtAnyCount) {
    const GeneratorSettings settings{
        .shape = GeneratorSettings::Shape::clouds, .count = 800, .speed = 0, .approach = 6};
    double mass = 0;
    for (const Body& body : generate_bodies(settings.resized_from(100), {}, {})) {
        ASSERT_EQ(body.velocity[0], body.position[0] < 0 ? 3 : -3);
        ASSERT_DOUBLE_EQ(body.radius, 0.5);
        mass += body.mass;
    }
    EXPECT_DOUBLE_EQ(mass, 100);
}

TEST(Generator, SaysWhenTheBodiesDoNotFit) {
    EXPECT_THAT(([] { generate_bodies({.count = 1000, .size = 10}, {}, SourceLocation("scene")); }),
                test::refuses("scene", "fit"));
}

}  // namespace
}  // namespace triptych::asteroids
