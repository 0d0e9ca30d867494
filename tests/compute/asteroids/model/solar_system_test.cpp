#include "compute/asteroids/model/solar_system.hpp"

#include <gmock/gmock.h>

#include "tests/compute/asteroids/orbit_cases.hpp"

namespace triptych::asteroids {
namespace {

TEST(BuiltInPlanets, AreWhereDe421HasThemBetweenTheTabulatedDates) {
    struct Known {
        double day;
        std::size_t planet;
        Triple position;
        double kilometres;
    };
    for (const Known& known : std::initializer_list<Known>{
             {2'416'846.5, 0, {-0.0702904371, 0.3032893036, 0.0312067403}, 10},
             {2'416'846.5, index_of_earth, {-0.1919747442, 0.9643531856, 0.0002015197}, 10},
             {2'416'846.5, index_of_moon, {-0.1938373542, 0.9626957293, 0.0003908872}, 100},
             {2'453'370.25, index_of_moon, {-0.1615886591, 0.9718780064, 0.0002003954}, 100},
             {2'453'370.25, 5, {-5.4139693822, -0.6464338600, 0.1238332651}, 10},
             {2'462'240.5, index_of_earth, {-0.9167570865, -0.4067716958, 0.0000297817}, 10},
             {2'470'172.5, index_of_earth, {-0.1671439812, 0.9690095417, -0.0001087378}, 10}})
        EXPECT_LT(
            distance_between(planets_at(known.day)[known.planet].position, known.position.data()) / kilometre,
            known.kilometres)
            << known.day << ", " << known.planet;
}

TEST(BuiltInPlanets, HaveTheirKnownTilts) {
    EXPECT_NEAR(std::acos(shape_of_planet(index_of_earth).pole[2]) / degree, 23.44, 0.01);
    EXPECT_NEAR(std::acos(shape_of_sun().pole[2]) / degree, 7.25, 0.01);
}

}  // namespace
}  // namespace triptych::asteroids
