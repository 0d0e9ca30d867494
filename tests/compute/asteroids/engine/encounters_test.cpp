// Approaches, impacts and collisions under the Kepler method, against closed forms.
#include <gmock/gmock.h>

#include "tests/compute/asteroids/orbit_cases.hpp"
#include "tests/support/devices.hpp"

namespace triptych::asteroids {
namespace {

/// A planet so far out that the centre hardly matters near it. Its gm is 1e-6, and its escape speed 0.14.
const Body lone_planet = body_on({100}, 0, 1e-4, 1e-6);

double length_of(const double* vector) {
    return sqrt(dot_3(vector, vector));
}

class Encounters : public test::DoubleDeviceTest {
protected:
    std::vector<OrbitEvent> events_of(const Case& system, u64 steps) {
        const auto engine = system.start(*device_, {.precision = Precision::doubles});
        engine->advance(steps);
        bodies_ = engine->bodies();
        contacts_ = engine->totals().collisions;
        return engine->take_orbit_events();
    }

    std::vector<Body> bodies_;
    u64 contacts_ = 0;
};
ON_EVERY_DEVICE(Encounters);

TEST_P(Encounters, AFlybyHasTheDistanceTimeAndSpeedOfItsHyperbola) {
    Body flyby{};
    put_on_orbit(flyby, {3e-4, 1.8, 1, 2, 3}, 1e-6, -0.37);
    for (const u64 steps : {1U, 10U}) {
        Case system =
            orbit_case({beside(lone_planet, std::to_array(flyby.position), std::to_array(flyby.velocity))},
                       {lone_planet}, 1.0 / static_cast<double>(steps));
        events_of(system, steps);
        const std::vector<Body> unwatched = bodies_;
        system.physics.orbits->approach_distance = 1e-3;
        const std::vector<OrbitEvent> events = events_of(system, steps);
        ASSERT_EQ(events.size(), 1);
        EXPECT_NEAR(static_cast<double>(events[0].step) * system.physics.dt + events[0].time, 0.37, 1e-6);
        EXPECT_NEAR(length_of(events[0].relative.position), 3e-4, 1e-8);
        EXPECT_NEAR(length_of(events[0].relative.velocity), sqrt(1e-6 * 2.8 / 3e-4), 1e-6);
        EXPECT_TRUE(have_same_bits(bodies_, unwatched));
    }
}

TEST_P(Encounters, RocksHitAsGravitationalFocusingSaysWhateverTheStep) {
    constexpr double speed = 0.1, lead = 0.02, width = 2e-4;
    constexpr u32 count = 200;
    std::vector<Body> rocks(count);
    for (u32 id = 0; id < count; ++id)
        rocks[id] = beside(lone_planet, {width * sqrt((id + 0.5) / count), 0, -lead}, {0, 0, speed});
    const double landing = sqrt(speed * speed + 2e-6 * (1e4 - 1 / lead));
    for (const double dt : {0.1, 1.0, 40.0}) {
        const std::vector<OrbitEvent> events =
            events_of(orbit_case(rocks, {lone_planet}, dt, Collisions::planets), 3);
        EXPECT_NEAR(static_cast<double>(events.size()), count * std::pow(1e-4 * landing / speed / width, 2),
                    0.6);
        for (const OrbitEvent& event : events) EXPECT_NEAR(length_of(event.relative.velocity), landing, 5e-6);
        EXPECT_EQ(std::ranges::count_if(bodies_, [](const Body& body) { return is_gone(&body); }),
                  events.size());
    }
}

TEST_P(Encounters, MoreEventsThanADeviceHoldsAreEachLoggedOnce) {
    Case system =
        orbit_case(std::vector(20'000, beside(lone_planet, {0.5, 0, 0.01}, {0, 0, -1})), {lone_planet}, 0.02);
    system.physics.orbits->approach_distance = 1;
    const std::vector<OrbitEvent> events = events_of(system, 1);
    ASSERT_EQ(events.size(), 20'000);
    EXPECT_EQ(events.back().body, 19'999);
    EXPECT_TRUE(have_same_bits({bodies_[0]}, {bodies_[19'999]}));
}

TEST_P(Encounters, APlanetTakesTheMassAndMomentumOfWhatHitsIt) {
    Body rock = beside(lone_planet, {2e-5, 0, -1e-3}, {0, 0, 1});
    rock.mass = 1e-7;
    rock.radius = 5e-5;
    for (const Collisions collisions : {Collisions::merge, Collisions::bounce}) {
        for (const bool is_planet : {false, true}) {
            Case system = is_planet ? orbit_case({}, {rock, lone_planet}, 2e-3, collisions)
                                    : orbit_case({rock}, {lone_planet}, 2e-3, collisions);
            system.physics.gravity.constant = 0;
            ASSERT_EQ(events_of(system, 1).size(), 1);
            EXPECT_NEAR(bodies_[0].mass + bodies_[1].mass, 1.1e-6, 1e-20);
            EXPECT_NEAR(bodies_[0].mass * bodies_[0].velocity[2] + bodies_[1].mass * bodies_[1].velocity[2],
                        1e-7, 1e-14);
            EXPECT_NEAR(bodies_[0].mass * bodies_[0].position[2] + bodies_[1].mass * bodies_[1].position[2],
                        1e-10, 1e-17);
            EXPECT_EQ(is_gone(bodies_.data()), collisions == Collisions::merge);
            if (collisions == Collisions::bounce) {
                EXPECT_NEAR(distance_between(bodies_[0].velocity, bodies_[1].velocity), 1, 1e-7);
            }
        }
    }
}

TEST_P(Encounters, AnElasticRockKeepsBouncingAndAnInelasticOneLands) {
    Case system =
        orbit_case({beside(lone_planet, {0, 0, 2e-4}, {})}, {lone_planet}, 0.05, Collisions::bounce);
    const std::vector<OrbitEvent> elastic = events_of(system, 1);
    ASSERT_GT(elastic.size(), 5);
    EXPECT_NEAR(length_of(elastic.back().relative.velocity), 0.1, 1e-6);
    system.physics.restitution = 0.3;
    EXPECT_EQ(events_of(system, 3).back().kind, EVENT_LANDING);
    EXPECT_NEAR(distance_between(bodies_[0].position, bodies_[1].position), 1e-4, 1e-10);
}

TEST_P(Encounters, BodiesOnCrossingOrbitsCollideWhereThoseCross) {
    const Orbit flat{1};
    const Orbit polar{1, 0, 0.5 * std::numbers::pi};
    Case system = orbit_case(
        {body_on(flat, -1.01, 1e-4, 1e-20), body_on(polar, -1.01, 1e-4, 1e-20), body_on({2}, 0, 1e-4, 1e-20)},
        {}, 0.02, Collisions::merge);
    events_of(system, 60);
    EXPECT_EQ(contacts_, 1);
    EXPECT_NEAR(orbit_of(bodies_[0], {{}, 1})->inclination, 0.25 * std::numbers::pi, 1e-3);
    EXPECT_NEAR(orbit_of(bodies_[0], {{}, 1})->semi_major_axis(), 2.0 / 3, 1e-3);
    EXPECT_LT(distance_between(bodies_[2].position, body_on({2}, 1.2).position), 1e-12);
}

TEST_P(Encounters, BodiesThatFallOrEscapeAreRemovedAndBoundOnesKept) {
    Case system = orbit_case({body_on({0.005, 0.99}, -0.3), body_on({1, 3}, 0), body_on({1, 0.9}, 0),
                              body_on({0.011, 0.99}, -0.3)},
                             {}, 10);
    system.physics.orbits = Orbits{.centre_radius = 0.01, .escape_distance = 3, .keeps_bound_bodies = true};
    const std::vector<OrbitEvent> events = events_of(system, 1);
    ASSERT_EQ(events.size(), 2);
    EXPECT_EQ(events[0].kind, EVENT_FALL);
    EXPECT_NEAR(length_of(events[0].relative.position), 0.01, 1e-9);
    EXPECT_NEAR(length_of(body_on({0.005, 0.99}, events[0].time - 0.3).position), 0.01, 1e-6);
    EXPECT_EQ(std::pair(events[1].kind, events[1].body), std::pair(EVENT_ESCAPE, 1U));

    const std::vector<OrbitEvent> straight = events_of(orbit_case({{{1, 0, 0}, 0, {}, 1}}, {}, 2), 1);
    ASSERT_EQ(straight.size(), 1);
    EXPECT_NEAR(straight[0].time, std::numbers::pi / sqrt(8), 1e-9);
}

}  // namespace
}  // namespace triptych::asteroids
