#include "compute/asteroids/model/orbit.hpp"

#include <gmock/gmock.h>

#include "compute/asteroids/model/body.h"
#include "compute/asteroids/model/solar_system.hpp"
#include "tests/support/dice.hpp"

namespace triptych::asteroids {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// Moves a body around a centre by the fourth-order Runge-Kutta method, in many small steps.
Body integrated(Body body, double gm, double time) {
    using State = std::array<double, 6>;
    const auto slope = [&](State at, const State& along, double by) {
        for (std::size_t i = 0; i < at.size(); ++i) at[i] += by * along[i];
        const double factor = -gm / std::pow(dot_3(at.data(), at.data()), 1.5);
        return State{at[3], at[4], at[5], factor * at[0], factor * at[1], factor * at[2]};
    };
    State state{body.position[0], body.position[1], body.position[2],
                body.velocity[0], body.velocity[1], body.velocity[2]};
    const double dt = time / 4000;
    for (int step = 0; step < 4000; ++step) {
        const State a = slope(state, state, 0);
        const State b = slope(state, a, dt / 2);
        const State c = slope(state, b, dt / 2);
        const State d = slope(state, c, dt);
        for (std::size_t i = 0; i < state.size(); ++i)
            state[i] += dt * (a[i] + 2 * b[i] + 2 * c[i] + d[i]) / 6;
    }
    return {{state[0], state[1], state[2]}, 0, {state[3], state[4], state[5]}, 0};
}

TEST(Orbit, EveryConicAgreesWithIntegrationAndGivesItsElementsBack) {
    test::Dice dice(3);
    for (const double e : {0.0, 0.01, 0.5, 0.97, 1 - 1e-9, 1.0, 1 + 1e-9, 1.2, 30.0}) {
        const Orbit orbit{dice.between(1, 2), e, dice.between(0, 3), dice.between(-3, 3),
                          dice.between(-3, 3)};
        const double time = dice.one_of({-1.0, 1.0}) * dice.between(5, 25);
        Body first{};
        Body later{};
        put_on_orbit(first, orbit, 2, 0);
        put_on_orbit(later, orbit, 2, time);
        EXPECT_THAT(later.position, Pointwise(DoubleNear(1e-5), integrated(first, 2, time).position)) << e;
        EXPECT_THAT(later.velocity, Pointwise(DoubleNear(1e-6), integrated(first, 2, time).velocity)) << e;
        const Orbit found = *orbit_of(later, {{}, 2});
        EXPECT_THAT((std::array{found.pericentre, found.eccentricity, found.inclination, found.node,
                                e * found.argument}),
                    Pointwise(DoubleNear(1e-9), std::array{orbit.pericentre, e, orbit.inclination, orbit.node,
                                                           e * orbit.argument}));
    }
}

TEST(SolarSystem, PutsTheEarthAtTheEquinoxAndWritesDates) {
    // At the equinox of 2000 March 20, 07:35, the Sun is seen along +x.
    const double day = *parse_date("2000-03-20.316");
    EXPECT_THAT(planets_at(day)[index_of_earth].position, Pointwise(DoubleNear(4e-4), Triple{-0.996, 0, 0}));
    EXPECT_EQ(date_text(day), "2000-03-20");
    EXPECT_EQ(parse_date("20000320.316"), day);
}

TEST(Elements, GiveBackThoseOfEveryConic) {
    const Attractor centre{{0, 0, 0}, 3};
    for (const double e : {1e-3, 0.3, 0.7, 0.999999, 1.000001, 4.0}) {
        for (const double time : {-0.9, 0.4}) {
            const Orbit orbit{2, e, 2.5, 4, 5};
            Body body{};
            put_on_orbit(body, orbit, centre.gm, time);
            const Elements got = elements_of(body, centre);
            constexpr double degrees = 180 / std::numbers::pi;
            const double anomaly = time * orbit.mean_motion(centre.gm) * degrees;
            EXPECT_THAT((std::array{*got.axis / orbit.semi_major_axis(), *got.eccentricity, *got.inclination,
                                    *got.node, *got.argument, *got.mean_anomaly, *got.pericentre}),
                        testing::Pointwise(testing::DoubleNear(1e-8),
                                           std::array{1.0, e, 2.5 * degrees, 4 * degrees, 5 * degrees,
                                                      anomaly + (e < 1 && time < 0 ? 360 : 0), 2.0}));
            EXPECT_NEAR(time_since_pericentre(body, centre, *orbit_of(body, centre)), time, 1e-11);
        }
    }
}

TEST(Elements, OfCirclesParabolasAndStraightFalls) {
    using testing::DoubleNear;
    using testing::Optional;
    const Attractor centre{{1, 0, 0}, 4};
    const auto near = [](double value) { return Optional(DoubleNear(value, 1e-12)); };
    const auto none = testing::Eq(std::nullopt);
    EXPECT_THAT(elements_of({{1, 4, 0}, 1, {-1, 0, 0}, 1}, centre),
                testing::FieldsAre(near(4), near(0), near(0), near(0), near(0), near(90), near(4)));
    EXPECT_THAT(elements_of({{1, 4, 0}, 1, {1, 0, 0}, 1}, centre),
                testing::FieldsAre(near(4), near(0), near(180), near(0), near(0), near(270), near(4)));
    EXPECT_THAT(elements_of({{1, 2, 0}, 1, {-2, 0, 0}, 1}, centre),
                testing::FieldsAre(none, near(1), near(0), near(0), near(90), none, near(2)));
    EXPECT_THAT(elements_of({{3, 0, 0}, 1, {}, 1}, centre),
                testing::FieldsAre(near(1), near(1), none, none, none, none, near(0)));
    EXPECT_EQ(elements_of({{1, 0, 0}, 1, {1, 0, 0}, 1}, centre).eccentricity, std::nullopt);
}

}  // namespace
}  // namespace triptych::asteroids
