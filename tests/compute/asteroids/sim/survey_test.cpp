#include "compute/asteroids/sim/survey.hpp"

#include <gtest/gtest.h>

namespace triptych::asteroids {
namespace {

/// Nine bodies in a row along x around 100, which drift along y.
std::vector<Reading> drifting_row() {
    std::vector<Reading> readings(9);
    for (double x = 92; Reading & reading : readings) {
        reading.body = {{x, 0, 0}, 1, {0, 5, 0}, 1};
        x += 2;
    }
    return readings;
}

TEST(Survey, FindsTheMiddleWhateverOneFarBodyDoes) {
    std::vector<Reading> readings = drifting_row();
    readings.back().body = {{1e9, 1e9, 0}, 1, {1e6, 0, 0}, 1};
    const Body middle = Survey(readings, 1).middle();
    EXPECT_EQ(middle.position[0], 100);
    EXPECT_EQ(middle.position[1], 0);
    EXPECT_EQ(middle.velocity[0], 0);
    EXPECT_EQ(middle.velocity[1], 5);
}

TEST(Survey, ScalesForcesByTheBodiesThatTouch) {
    std::vector<Reading> readings = drifting_row();
    EXPECT_EQ(Survey(readings, 1).mean_stress(), 0);
    readings[0].rotor.load = 2;
    readings[1].rotor.load = 4;
    readings[1].rotor.spin[2] = -18;
    EXPECT_EQ(Survey(readings, 1).mean_stress(), 3);
    EXPECT_EQ(Survey(readings, 1).mean_spin(), 2);
}

TEST(Survey, RaisesDustOnlyWhereARecentHitHasSetABodyMovingAgainstTheBulk) {
    std::vector<Reading> readings = drifting_row();
    readings[5].body.velocity[2] = 3;  // it was never hit
    readings[1].columns.mark = {1, 990};
    readings[2].columns.mark = {1, 10};
    readings[2].body.velocity[2] = 0.5;
    readings[3].columns.mark = {1, 990};
    readings[3].body.velocity[2] = 3;
    const std::vector<DustSource> dust = Survey(readings, 2).dust({.dt = 0.1}, 1000, 1, 1);
    ASSERT_EQ(dust.size(), 1);
    EXPECT_EQ(dust[0].id, 6);
    EXPECT_LT(glm::distance(dust[0].way, glm::dvec3(0, 0, 3)), 0.5);
}

TEST(Survey, RaisesNoDustFromAPileThatSpinsAsOne) {
    std::vector<Reading> readings = drifting_row();
    for (Reading& reading : readings) {
        reading.body.velocity[1] += 2 * (reading.body.position[0] - 100);
        reading.columns.mark = {1, 990};
    }
    EXPECT_TRUE(Survey(readings, 1).dust({.dt = 0.1}, 1000, 1, 1).empty());
}

}  // namespace
}  // namespace triptych::asteroids
