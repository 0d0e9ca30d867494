#include "compute/asteroids/engine/generator.hpp"
#include "compute/asteroids/io/body_reader.hpp"
#include "compute/asteroids/model/orbit.hpp"
#include "tests/compute/asteroids/reference.hpp"
#include "tests/support/input.hpp"

namespace triptych::asteroids {
namespace {

TEST(BodyReader, TakesColumnsByNameAndFillsInTheOptionalOnes) {
    const Population read =
        read_bodies(test::source("name,VZ,vy,vx,z,y,x,mass\nCeres,6,5,4,3,2,1,9\nVesta,0,0,0,0,0,0,7\n"), {});
    EXPECT_THAT(read.names, testing::ElementsAre("Ceres", "Vesta"));
    EXPECT_THAT(read.bodies[0].position, testing::ElementsAre(1, 2, 3));
    EXPECT_THAT(read.bodies[0].velocity, testing::ElementsAre(4, 5, 6));
    EXPECT_EQ(std::tuple(read.bodies[0].radius, read.bodies[0].mass, read.bodies[1].mass),
              std::tuple(1, 9, 7));
}

TEST(BodyReader, WarnsOfARowOfTotalsAndOfARepeatedRow) {
    const auto warnings_of = [](const std::string& rows) {
        return read_bodies(test::source("name,x,y,z,vx,vy,vz\nA,1,2,3,0,0,0\nB,1,2,3,0,0,1\n" + rows), {})
            .warnings;
    };
    EXPECT_THAT(warnings_of(""), testing::IsEmpty());
    EXPECT_THAT(warnings_of("Total,2,4,6,0,0,1"), testing::ElementsAre(testing::HasSubstr("input:4")));
    EXPECT_THAT(warnings_of("C,1,2,3,0,0,0"), testing::ElementsAre(testing::HasSubstr("0 and 2")));
}

TEST(BodyReader, NamesFaults) {
    for (const auto& [row, cause] :
         std::vector<std::array<std::string, 2>>{{"1,1,1,0,0,0,-1,1", "radius"},
                                                 {"1,1,1,0,0,0,1,0", "mass"},
                                                 {"11,1,1,0,0,0,1,1", "outside the walls"},
                                                 {"5,5,5,0,0,0,5,1", "does not fit"}}) {
        const SourceText file = test::source("x,y,z,vx,vy,vz,radius,mass\n" + row);
        EXPECT_THAT(([&] { read_bodies(file, {Box{{}, {10, 10, 10}}}); }), test::refuses("input:2", cause));
    }
}

TEST(BodyReader, TakesNoDefaultForAColumnThatIsMisspelt) {
    const auto read_with = [](const std::string& heading) {
        read_bodies(test::source("x,y,z,vx,vy,vz," + heading + "\n0,0,0,0,0,0,5"), {});
    };
    for (const char* heading :
         {"raduis", "r", "rad", "m", "mas", "mass_solar", "body_radius", "bodymass", "gm"})
        EXPECT_THAT([&] { read_with(heading); }, test::refuses("input:1", heading));
    for (const char* heading : {"id", "rank", "mag", "grid_x"}) EXPECT_NO_THROW(read_with(heading));
}

TEST(BodyReader, TakesNoDefaultForAFieldThatIsEmptyOrCutOff) {
    for (const auto& [text, cause] : std::vector<std::array<std::string, 2>>{
             {"x,y,z,vx,vy,vz,radius,mass\n0,0,0,0,0,0,,2\n", "no value for radius"},
             {"x,y,z,vx,vy,vz,radius,mass\n0,0,0,0,0,0,2\n", "cut off"},
             {"x,y,z,vx,vy,vz,mass,name\n0,0,0,0,0,0,25", "ends within this row"},
             {"x y z vx vy vz mass id\n0 0 0 0 0 0 7\n", "fewer fields"}}) {
        const SourceText file = test::source(text);
        EXPECT_THAT([&] { read_bodies(file, {}); }, test::refuses("input:2", cause));
    }
    EXPECT_THAT(
        read_bodies(test::source("x,y,z,vx,vy,vz,radius,poids\n0,0,0,0,0,0,1,2\n"), {}).warnings,
        testing::ElementsAre(testing::HasSubstr("'poids' is not read, and every body gets the mass 1")));
}

TEST(BodyReader, ConvertsTheUnitsOfTheHeadings) {
    const auto body_of = [](const std::string& header, bool is_solar) {
        return read_bodies(test::source(header + "\n1,2,3000,1000,2,7200,500,4\n"), {.is_solar = is_solar})
            .bodies[0];
    };
    const std::string mixed = "x [km],y (km),z [m],vx [m/s],vy [km s^-1],vz [km/h],radius [m],mass [kg]";
    const Body body = body_of(mixed, false);
    EXPECT_THAT(body.position, testing::Pointwise(testing::DoubleEq(), Triple{1, 2, 3}));
    EXPECT_THAT(body.velocity, testing::Pointwise(testing::DoubleEq(), Triple{1, 2, 2}));
    EXPECT_EQ(std::pair(body.radius, body.mass), std::pair(0.5, 4.0));

    const Body solar = body_of(mixed, true);
    EXPECT_DOUBLE_EQ(solar.position[0], 1 / 149'597'870.7);
    EXPECT_DOUBLE_EQ(solar.velocity[0], 86'400 / 149'597'870.7);
    EXPECT_DOUBLE_EQ(solar.mass, 4 / 1.98841e30);

    EXPECT_EQ(body_of("x [ft],y,z,vx [ft/s],vy,vz,radius [ft],mass [lb]", false).velocity[0], 1000);
    EXPECT_THAT([&] { body_of("x [km],y,z,vx [m/s],vy,vz,radius,mass", false); },
                test::refuses("input:1", "y has no unit"));
    EXPECT_THAT([&] { body_of("x [ft],y,z,vx [m/s],vy,vz,radius,mass", false); },
                test::refuses("input:1", "'ft'"));
}

TEST(Generator, MakesBodiesThatDoNotOverlapAndThatFollowTheSeed) {
    for (u64 seed = 0; seed < 6; ++seed) {
        Physics physics;
        if (seed % 3 != 0) physics.box = Box{{-20, -20, -20}, {20, 20, 20}, seed % 3 == 1};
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
