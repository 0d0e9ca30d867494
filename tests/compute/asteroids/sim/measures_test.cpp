#include "compute/asteroids/sim/measures.hpp"

#include <gtest/gtest.h>

#include "compute/asteroids/model/solar_system.hpp"

namespace triptych::asteroids {
namespace {

constexpr double april_13_of_2029 = 2'462'239.5;

TEST(Measures, GiveEachQuantityAUnitThatSuitsItsSize) {
    const Measures solar{true};
    EXPECT_EQ(solar.length(2.5), "2.5 au");
    EXPECT_EQ(solar.length(384'400 * kilometre), "384,400 km");
    EXPECT_EQ(solar.length(0.34 * kilometre), "340 m");
    EXPECT_EQ(solar.speed(sqrt(gm_of_sun)), "29.78 km/s");
    EXPECT_EQ(solar.duration(-3652.5), "-10 years");
    EXPECT_EQ(solar.duration(0.25), "6 h");
    EXPECT_EQ(solar.mass(1 / 332'946.0), "5.972e+24 kg");
    EXPECT_EQ(Measures().length(2.5), "2.5");
}

TEST(Measures, WriteADateAsFinelyAsTheStepsNeed) {
    const Measures solar{true, april_13_of_2029};
    EXPECT_EQ(solar.moment(0.907, 2), "2029-04-13");
    EXPECT_EQ(solar.moment(0.907, -0.5), "2029-04-13 21:46");
    EXPECT_EQ(solar.moment(0.907, 1e-4), "2029-04-13 21:46:05");
    EXPECT_EQ(solar.moment(-1e-8, 0.5), "2029-04-13 00:00");
    EXPECT_EQ(solar.moment(365.2425 * 50'000, 100), "Year 52,029");
}

TEST(Measures, ReadDatesInTheUsualSpellings) {
    for (const char* noon : {"2029-04-13 12:00", " 2029-04-13T12:00:00 ", "2029-04-13.5", "2462240"})
        EXPECT_EQ(parse_moment(noon), april_13_of_2029 + 0.5) << noon;
    EXPECT_EQ(parse_moment("2000"), 2'451'544.5);
    for (const char* bad : {"", "soon", "2029-02-30", "2029-04-13 25:00", "2029-04-13 1:2:3:4", "13.4.2029"})
        EXPECT_FALSE(parse_moment(bad)) << bad;
}

}  // namespace
}  // namespace triptych::asteroids
