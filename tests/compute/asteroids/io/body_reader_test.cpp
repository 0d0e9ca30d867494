#include "compute/asteroids/io/body_reader.hpp"

#include "tests/support/input.hpp"

namespace triptych::asteroids {
namespace {

TEST(BodyReader, TakesColumnsByNameAndFillsInTheOptionalOnes) {
    const Population read =
        read_bodies(test::source("name,VZ,vy,vx,z,y,x,mass\nCeres,6,5,4,3,2,1,9\nVesta,0,0,0,0,0,0,7\n"), {});
    EXPECT_THAT((std::array{read.names[0], read.names[1]}), testing::ElementsAre("Ceres", "Vesta"));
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
                                                 {"1,1,1,0,0,0,1,-1", "mass"},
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

TEST(BodyReader, ReadsSpinsInTheScenesUnitOfTime) {
    const auto spins_in = [](const std::string& text) { return read_bodies(test::source(text), {}).spins; };
    EXPECT_THAT(spins_in("x,y,z,vx,vy,vz,wz,wx\n0,0,0,0,0,0,3,1\n5,0,0,0,0,0,0,0\n"),
                testing::ElementsAre(Triple{1, 0, 3}, Triple()));
    EXPECT_THAT(spins_in("x,y,z,vx,vy,vz,wx,wy,wz\n0,0,0,0,0,0,0,0,0\n"), testing::IsEmpty());
    EXPECT_DOUBLE_EQ(spins_in("x,y,z,vx [m/s],vy,vz,wz [rad/h]\n0,0,0,0,0,0,7200\n")[0][2], 2);
    EXPECT_THAT([&] { spins_in("x,y,z,vx,vy,vz,wz [rpm]\n0,0,0,0,0,0,1\n"); },
                test::refuses("input:1", "'rpm'"));
}

TEST(BodyReader, AMassOfZeroKeepsTheBody) {
    const Body body = read_bodies(test::source("x,y,z,vx,vy,vz,mass\n1,0,0,0,0,0,0\n"), {}).bodies[0];
    EXPECT_EQ(std::pair(body.mass, mass_of(body)), std::pair(massless, 0.0));
}

}  // namespace
}  // namespace triptych::asteroids
