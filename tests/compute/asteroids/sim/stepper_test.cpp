// Scenes with orbits, from their keys to their bodies.
#include "compute/asteroids/sim/stepper.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compute/asteroids/model/solar_system.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/orbit_cases.hpp"
#include "tests/support/input.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::asteroids {
namespace {

class OrbitScene : public testing::Test {
protected:
    static constexpr std::string_view all_planets =
        "planets: [mercury, venus, earth, moon, mars, jupiter, saturn, uranus, neptune]\n";
    /// JPL's solution 199 for Apophis.
    static constexpr std::string_view apophis =
        "2454733.5,0.1911953048308701,0.9224383019077086,3.331369520013644,204.4460289189818,126."
        "401879524849,180.429373045644\n";

    std::string catalog(std::string_view rows) {
        return "catalog: " + folder_.write("orbits.csv", "epoch,e,a,i,om,w,ma\n" + std::string(rows)) + "\n";
    }
    std::string table(std::string_view rows) {
        return "bodies: " + folder_.write("bodies.csv", "x,y,z,vx,vy,vz,radius,mass\n" + std::string(rows)) +
               "\n";
    }

    Stepper start(const std::string& keys) {
        const Scene scene = test::scene_from("format: 1\nkind: asteroids\n" + keys);
        const InitialState initial = initial_state_of(scene, RunContext::silent());
        return {scene, device_, initial.bodies, initial_run_state(scene, initial)};
    }

    std::vector<Body> bodies_after(const std::string& keys, u64 steps) {
        Stepper stepper = start(keys);
        stepper.advance(steps);
        return stepper.engine().bodies();
    }

    test::ScratchFolder folder_;
    CpuDevice device_;
};

TEST_F(OrbitScene, ApophisPassesTheEarthAsJplSays) {
    Stepper stepper =
        start(catalog(apophis) + std::string(all_planets) +
              "dt: 760\ncollisions: planets\napproaches: 0.0004\nforces: {relativity: true, a2: -5.593e-14}");
    stepper.advance(10);
    const std::vector<Encounter> found = stepper.take_encounters();
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].planet, 1 + index_of_earth);
    EXPECT_EQ(found[0].step, 9);
    EXPECT_NEAR(found[0].distance / kilometre, 37'725, 300);
    EXPECT_NEAR(2'454'733.5 + found[0].time, 2'462'240.407032, 3.0 / 1440);
}

TEST_F(OrbitScene, RowsOfOtherEpochsAreCarriedAsIfSteppedThere) {
    const std::array<std::string, 3> rows{"2458000.5,0.3,3.4,5,10,20,30\n", "2459003.25,0.6,1.4,5,10,20,30\n",
                                          "2460500.5,0.1,2.5,5,10,20,30\n"};
    const std::string keys = std::string(all_planets) + "collisions: off\nforces: {relativity: true}\n";
    const std::vector<Body> carried =
        bodies_after(catalog(rows[0] + rows[1] + rows[2]) + keys + "epoch: 2459500.5", 0);
    for (std::size_t id = 0; id < rows.size(); ++id) {
        const std::string dt = "dt: " + std::to_string(2'459'500.5 - std::stod(rows[id]));
        const Body stepped = bodies_after(catalog(rows[id]).append(keys).append(dt), 1)[0];
        const Body on_conic = bodies_after(catalog(rows[id]) + "epoch: 2459500.5", 0)[0];
        EXPECT_LT(distance_between(carried[id].position, stepped.position) / kilometre, 100) << id;
        EXPECT_GT(distance_between(on_conic.position, stepped.position) / kilometre, 30'000) << id;
    }
}

TEST_F(OrbitScene, TimeRunsBackUnderEitherIntegrator) {
    for (const std::string& keys :
         {std::string("generator: {count: 60, size: 14}\nbox: {min: [0, 0, 0], max: [14, 14, 14]}\n"),
          catalog(apophis) + std::string(all_planets) + "forces: {drag: 1e-3, a2: 1e-9}\n"}) {
        Stepper stepper = start(keys + "dt: 0.05");
        const std::vector<Body> first = stepper.engine().bodies();
        stepper.advance(60);
        stepper.configure(test::scene_from("format: 1\nkind: asteroids\n" + keys + "dt: -0.1"));
        stepper.advance(10);
        for (int step = 0; step < 20; ++step) {
            for (const Event& event : stepper.advance_and_log()) EXPECT_LE(event.time, 0);
        }
        EXPECT_NEAR(stepper.state().time(), 0, 1e-12);
        for (std::size_t id = 0; const Body& body : stepper.engine().bodies()) {
            EXPECT_LT(distance_between(body.position, first[id].position), 1e-9);
            EXPECT_LT(distance_between(body.velocity, first[id++].velocity), 1e-9);
        }
    }
}

TEST_F(OrbitScene, BodiesCollideOnTheirOrbitsWhateverTheStep) {
    const std::string keys =
        table("0,-1,0,1,0,0,1e-4,0\n0,0,-1,1,0,0,1e-4,0\n") + "attractors: [{gm: 1}]\ncollisions: merge\n";
    for (const std::string_view dt : {"dt: 2", "dt: -5"}) {
        Stepper stepper = start(keys + std::string(dt));
        const std::vector<Event> events = stepper.advance_and_log();
        ASSERT_EQ(events.size(), 1);
        EXPECT_NEAR(fabs(events[0].time), std::numbers::pi / 2, 3e-4);
        EXPECT_EQ(mass_of(stepper.engine().bodies()[0]), 0);
    }
}

TEST_F(OrbitScene, ClonesSurroundTheirOriginalAndShareItsForces) {
    const std::string keys =
        catalog(apophis) + "planets: [jupiter]\ncollisions: off\ndt: 100\nforces: {a2: 1e-9}\n";
    const std::vector<Body> bodies = bodies_after(keys +
                                                      "launches: [{step: 2, clone: 0, count: 400, spread: "
                                                      "1e-5}, {step: 2, clone: 0, count: 1, spread: 0}]",
                                                  2);
    ASSERT_EQ(bodies.size(), 403);
    double squared = 0;
    for (std::size_t id = 2; id < 402; ++id)
        squared += std::pow(distance_between(bodies[id].position, bodies[0].position), 2) / 1200;
    EXPECT_NEAR(sqrt(squared / dot_3(bodies[0].position, bodies[0].position)), 1e-5, 1e-6);
    const std::vector<Body> later =
        bodies_after(keys + "launches: [{step: 2, clone: 0, count: 1, spread: 0}]", 9);
    EXPECT_EQ(distance_between(later[0].position, later[2].position), 0);
}

TEST_F(OrbitScene, TakesTheLeapfrogOnlyInABoxOrACrowd) {
    const std::string ring = "generator: {shape: ring, count: 500, radius: 0.5}\nattractors: [{gm: 1000}]\n";
    EXPECT_FALSE(start(ring).physics().orbits);
    EXPECT_TRUE(start(ring + "collisions: off").physics().orbits);
    EXPECT_TRUE(start(ring + "integrator: {method: kepler}").physics().orbits);
    EXPECT_TRUE(start(table("1,0,0,0,1,0,0.5,1\n") + "attractors: [{gm: 1}]").physics().orbits);
    EXPECT_FALSE(start(table("1,0,0,0,1,0,0.5,1\n") +
                       "attractors: [{gm: 1}]\nbox: {min: [-2, -2, -2], max: [2, 2, 2]}")
                     .physics()
                     .orbits);
}

TEST_F(OrbitScene, ByDefaultARockThatHitsTheEarthIsRemoved) {
    const Body earth = earth_with_moon(planets_at(2'460'000.5));
    const std::string row = fmt::format("{},{},{},{},{},0,0,0\n", earth.position[0], earth.position[1],
                                        earth.position[2] + 1e-4, earth.velocity[0], earth.velocity[1]);
    Stepper stepper = start(table(row) + "planets: [earth]\nepoch: 2460000.5");
    stepper.advance(1);
    EXPECT_EQ(stepper.take_encounters().at(0).kind, Encounter::Kind::impact);
}

TEST_F(OrbitScene, ARowThatHitsTheSunOnItsWayToTheEpochIsGoneAndNamed) {
    const Scene scene =
        test::scene_from("format: 1\nkind: asteroids\nplanets: [jupiter]\nepoch: 2460100.5\n" +
                         catalog("2460000.5,0.999,1,5,10,20,350\n"));
    const InitialState initial = initial_state_of(scene, RunContext::silent());
    EXPECT_EQ(initial.bodies[0].mass, 0);
    EXPECT_THAT(initial.warnings, testing::ElementsAre(testing::HasSubstr("1 row would hit the Sun")));
}

TEST_F(OrbitScene, StepsAreDividedForABinaryAndNotForACometAtItsPerihelion) {
    EXPECT_GT(start(catalog("2460000.5,0.9999,60,5,10,20,0\n") + "collisions: bounce\ndt: 1").physics().dt,
              0.9);
    const std::vector<Body> pair = bodies_after(table("1,0,0,0,1,0,0,1e-6\n1,0,1e-4,0.1,1,0,0,0\n") +
                                                    "attractors: [{gm: 1}]\ngravity: {mutual: true}\ndt: 0.1",
                                                1);
    EXPECT_NEAR(distance_between(pair[0].position, pair[1].position), 1e-4, 1e-7);
}

TEST_F(OrbitScene, NamesWhatCannotBeDone) {
    const std::string body = table("1,0,0,0,1,0,0,1\n");
    for (const auto& [keys, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"approaches: 0.1", "no first attractor"},
             {"attractors: [{gm: 1}]\nforces: {drag: 1}\nprecision: single", "precision is single"},
             {"attractors: [{gm: 1}]\nforces: {relativity: true}", "forces.light_speed"},
             {"attractors: [{gm: 1, j2: 0.01}]", "radius"},
             {"attractors: [{gm: 1}]\ndt: 1e9", "a million orbits"},
             {"dt: 0", "away from 0"},
             {"planets: [moon]\nepoch: 2020-01-01", "needs the Earth"},
             {"launches: [{clone: 1}]", "no body 1"},
             {"launches: [{clone: 0, mass: 1}]", "mass"}}) {
        const std::string text = body + keys;
        EXPECT_THAT([&] { start(text); }, test::refuses("input", cause)) << keys;
    }
}

}  // namespace
}  // namespace triptych::asteroids
