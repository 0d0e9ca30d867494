#include <fmt/core.h>

#include "tests/compute/asteroids/io/catalog_helpers.hpp"

namespace triptych::asteroids {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

const char* const ecliptic = "Reference frame : Ecliptic of J2000.0";

std::string horizons_text(std::string_view units, std::string_view headings, std::string_view rows) {
    return fmt::format(
        "*****\nTarget body name: 9 Nine (A900 AA)   {{source: JPL#1}}\nCenter body name: Sun (10)\n"
        "Center-site name: BODY CENTER\nOutput units    : {}\nOutput type     : GEOMETRIC states\n{}\n"
        "*****\n{}\n*****\n$$SOE\n{}\n$$EOE\n*****\n  JDTDB  Julian Day Number\n",
        units, ecliptic, headings, rows);
}

std::string vector_table(std::string_view units = "AU-D", double length = 1, double speed = 1) {
    return horizons_text(
        units, "  JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ,",
        fmt::format("2459000.5, A.D. 2020-May-31 00:00:00.0000, {}, {}, {}, {}, {}, {},\n"
                    "2459001.5, A.D. 2020-Jun-01 00:00:00.0000, 9, 9, 9, 9, 9, 9,",
                    length, -2 * length, 0.5 * length, 0.01 * speed, 0.004 * speed, -0.002 * speed));
}

void expect_state(const std::string& text, const Triple& position = {1, -2, 0.5},
                  const Triple& velocity = {0.01, 0.004, -0.002}) {
    const Catalog catalog = catalog_in(text);
    ASSERT_EQ(catalog.population.bodies.size(), 1);
    EXPECT_EQ(catalog.population.names[0], "9 Nine (A900 AA)");
    EXPECT_THAT(catalog.population.bodies[0].position, Pointwise(DoubleNear(1e-12), position));
    EXPECT_THAT(catalog.population.bodies[0].velocity, Pointwise(DoubleNear(1e-14), velocity));
}

TEST(Horizons, ReadsVectorsInAnyUnitsAndLayout) {
    expect_state(vector_table());
    expect_state(replaced(vector_table(), "Output units", "Output\u00A0units"));
    expect_state(vector_table("KM-D", 1 / kilometre, 1 / kilometre));
    expect_state(vector_table("KM-S", 1 / kilometre, 1 / kilometre / 86'400));
    expect_state(vector_table("AU-D", 1, 10), {1, -2, 0.5}, {0.1, 0.04, -0.02});  // a hyperbola
    const std::string time = "2459000.5 = A.D. 2020-May-31 00:00:00.0000 TDB\n";
    for (const char* values : {" X = 1.0E+00 Y =-2.0E+00 Z = 5.0E-01\n VX= 1.0E-02 VY= 4.0E-03 VZ=-2.0E-03\n",
                               "  1.0E+00 -2.0E+00 5.0E-01\n  1.0E-02 4.0E-03 -2.0E-03\n"})
        expect_state(
            horizons_text("AU-D", "JDTDB\n   X   Y   Z\n   VX  VY  VZ", (time + values).append(time)));

    std::string escaped;
    for (const char character : vector_table())
        escaped += character == '\n' ? "\\n" : std::string(1, character);
    expect_state(R"({"signature": {"version": "1.2"}, "result": ")" + escaped + "\"}");
    EXPECT_EQ(catalog_in(vector_table() + vector_table("AU-D", 2)).population.bodies.size(), 2);
}

TEST(Horizons, ReadsElementsWithTheirOwnGm) {
    // A parabola, a quarter turn before its perihelion on the y axis, around a GM of 0.0004.
    const std::string text = horizons_text("AU-D, deg\nKeplerian GM    : 4.0E-04 au^3/d^2",
                                           "JDTDB\n  EC  QR  IN\n  OM  W  Tp\n  N  MA  TA",
                                           "2459000.5 = A.D. 2020-May-31 00:00:00.0000 TDB\n EC= 1.0 QR= 2.0 "
                                           "IN= 0.0\n OM= 30.0 W = 60.0 Tp= 266.7\n"
                                           " N = 0.0 MA= 0.0 TA= 270.0");
    expect_state(text, {4, 0, 0}, {-0.01, 0.01, 0});
}

TEST(Horizons, TurnsTheEquatorIntoTheEcliptic) {
    const double cosine = 0.9174820620691818;
    const double sine = 0.3977771559319137;
    for (const char* frame :
         {"Reference frame : ICRF",
          "Reference frame : ICRF/J2000.0\nCoordinate systm: Earth Mean Equator and Equinox of "
          "Reference Epoch"})
        expect_state(replaced(vector_table(), ecliptic, frame),
                     {1, -2 * cosine + 0.5 * sine, 0.5 * cosine + 2 * sine},
                     {0.01, 0.004 * cosine - 0.002 * sine, -0.002 * cosine - 0.004 * sine});
    expect_state(replaced(
        vector_table(), ecliptic,
        "Reference frame : ICRF/J2000.0\nCoordinate systm: Ecliptic and Mean Equinox of Reference Epoch"));
}

TEST(Horizons, MovesOtherCentresToTheSun) {
    // DE421's positions and velocities around the Sun on 2020 May 31.
    for (const auto& [name, position, velocity] : std::vector<std::tuple<std::string, Triple, Triple>>{
             {"Solar System Barycenter (0)",
              {0.005040045, -0.007027059, -0.000057781},
              {0.0000081114, 0.0000035683, -0.0000002329}},
             {"Earth-Moon Barycenter (3)",
              {-0.351158256, -0.951157687, 0.000044873},
              {0.0158592732, -0.0060231031, 0.0000002474}},
             {"Earth (399)",
              {-0.351128730, -0.951162373, 0.000042152},
              {0.0158601978, -0.0060157236, 0.0000001744}},
             {"Moon (301)",
              {-0.353558699, -0.950776672, 0.000266119},
              {0.0157841035, -0.0066230606, 0.0000061842}},
             {"Jupiter Barycenter (5)",
              {1.625771766, -4.910006660, -0.015980758},
              {0.0070801291, 0.0027309521, -0.0001697525}}}) {
        const Catalog catalog = catalog_in(replaced(vector_table(), "Sun (10)", name));
        const Body& body = catalog.population.bodies[0];
        EXPECT_THAT((Triple{body.position[0] - 1, body.position[1] + 2, body.position[2] - 0.5}),
                    Pointwise(DoubleNear(100 * kilometre), position))
            << name;
        EXPECT_THAT((Triple{body.velocity[0] - 0.01, body.velocity[1] - 0.004, body.velocity[2] + 0.002}),
                    Pointwise(DoubleNear(10 * kilometre), velocity))
            << name;
        EXPECT_THAT(catalog.population.warnings, testing::ElementsAre(testing::HasSubstr(name)));
    }
}

TEST(Horizons, TakesTheSizeAndTheDriftOfAnAsteroidAndConvertsUniversalTime) {
    const std::string text =
        "Asteroid physical parameters (km):\n   GM= n.a.   RAD= 2.5\n   H= 15.5\n"
        "Asteroid non-gravitational force model (A2=au/d^2):\n   A1= 0.   A2= -2.E-14\n" +
        replaced(replaced(replaced(vector_table(), "JDTDB", "JDUT "), "(TDB),", "(UT ), delta-T,"), ".0000,",
                 ".0000, 86.4,");
    const Catalog catalog = catalog_in(text);
    EXPECT_DOUBLE_EQ(catalog.population.bodies[0].radius, 2.5 * kilometre);
    EXPECT_THAT(catalog.yarkovsky, testing::ElementsAre(-2e-14F));
    EXPECT_DOUBLE_EQ(catalog.epoch, 2'459'000.501);
    EXPECT_THAT(catalog_in(replaced(text, "Asteroid non", "Comet non")).yarkovsky, testing::IsEmpty());
}

TEST(Horizons, RefusesByNameWhatItCannotConvert) {
    for (const auto& [part, by, place, cause] : std::vector<std::array<std::string, 4>>{
             {"Sun (10)", "Titan (606)", "input:3", "'Titan (606)'"},
             {"BODY CENTER", "Mauna Kea", "input:4", "'Mauna Kea'"},
             {"AU-D", "MI-H", "input:5", "'MI-H'"},
             {"GEOMETRIC", "ASTROMETRIC", "input:6", "ASTROMETRIC"},
             {"Ecliptic of J2000.0", "FK4/B1950.0", "input:7", "B1950"},
             {"Ecliptic of J2000.0", "ICRF/J2000.0\nCoordinate systm: Body Mean Equator", "input:8",
              "Body Mean"},
             {ecliptic, "", "input", "no line 'Reference frame'"},
             {"JDTDB", "JDUT ", "input:12", "'UT'"},
             {"JDTDB", "Date__(UT)__HR:MN", "input:12", "observer table"},
             {"VX", "LT", "input:12", "no column VX"},
             {"-2,", "n.a.,", "input:12", "Y is 'n.a.'"},
             {"$$EOE", "", "input:12", "cut off"}}) {
        const SourceText file = test::source(replaced(vector_table(), part, by));
        EXPECT_THAT([&] { read_catalog(file, {}); }, test::refuses(place, cause));
    }
    EXPECT_THAT([] { read_catalog(test::source("API VERSION: 1.2\nNo matches found.\n"), {}); },
                test::refuses("input:1", "no table"));
}

}  // namespace
}  // namespace triptych::asteroids
