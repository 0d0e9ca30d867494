// What a frame tells the view: trails, frames of reference, the planets' looks, and removed bodies.
#include <gmock/gmock.h>

#include "compute/asteroids/model/solar_system.hpp"
#include "compute/asteroids/sim/forecast.hpp"
#include "compute/device/catalog.hpp"
#include "compute/run/timeline.hpp"
#include "tests/support/scenes.hpp"

namespace triptych::asteroids {
namespace {

/// A run on the cpu, which paints into a buffer of its own.
struct PaintedRun {
    explicit PaintedRun(Scene given)
        : scene(std::move(given)), timeline(world_of(scene), scene, open_device("cpu")) {}
    explicit PaintedRun(const std::string& keys)
        : PaintedRun(test::scene_from("{format: 1, kind: asteroids, " + keys + "}")) {}

    Snapshot at(u64 step) {
        timeline.go_to(scene, step);
        const PaintRequest request{{64, 64}};
        const auto buffer = timeline.device()->allocate(timeline.simulation().frame_bytes(scene, request));
        return std::any_cast<Snapshot>(
            timeline.simulation().paint(scene.at(step), step, request, *buffer)->details);
    }

    Scene scene;
    Timeline timeline;
};

glm::dvec3 selected_position(const Snapshot& snapshot) {
    return glm::make_vec3(snapshot.selected->body.position);
}

const std::string small_belt =
    "generator: {shape: belt, count: 20, size: 3, radius: 1e-8, mass: 1e-16, speed: 0}, planets: [jupiter], "
    "epoch: 2025-01-01, collisions: planets, ";

// A trail of 96 steps has four points for each.
TEST(Trails, PassThroughWhereTheBodyWasInEitherDirectionOfTime) {
    for (const char* dt : {"5", "-5"}) {
        PaintedRun run(small_belt + "view: {select: 3, trail_time: 480}, dt: " + dt);
        const glm::dvec3 earlier = selected_position(run.at(20));
        const std::vector<glm::dvec3> points = run.at(100).draw_list.trails.at(0).points;
        EXPECT_LT(glm::distance(points.at(std::size_t{4} * 80), earlier), 1e-5);
        run.at(150);
        EXPECT_EQ(run.at(100).draw_list.trails.at(0).points, points);
    }
}

TEST(Trails, LieInTheTurningFrameInWhichThePlanetStandsStill) {
    PaintedRun run(small_belt + "dt: 5, view: {select: 3, trail_time: 480, turn_with: Jupiter}");
    const Snapshot before = run.at(20);
    const Snapshot now = run.at(100);
    const ViewFrame& frame = now.view_frame;
    EXPECT_GT(fabs(frame.angle - before.view_frame.angle), 0.4);
    EXPECT_NEAR(frame.to_view(glm::make_vec3(now.planets[0].position)).y, 0, 1e-12);
    EXPECT_LT(glm::distance(frame.to_view(now.draw_list.trails.at(0).points.at(std::size_t{4} * 80)),
                            before.view_frame.to_view(selected_position(before))),
              1e-5);
}

TEST(Trails, BeginAtALaunch) {
    PaintedRun run(
        "generator: {count: 1}, collisions: off, dt: 1, view: {select: 1, trail_time: 96}, "
        "launches: [{step: 10, position: [500, 0, 0], velocity: [1, 0, 0]}]");
    EXPECT_NEAR(run.at(30).draw_list.trails.at(0).points.back().x, 500, 0.3);
}

TEST(ViewFrame, MustNameAPlanetOfTheScene) {
    PaintedRun run(small_belt + "view: {center: jupitor}");
    EXPECT_THAT([&] { run.at(0); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("Jupiter")));
}

TEST(ViewFrame, MovesWithTheField) {
    PaintedRun run("generator: {count: 20, speed: 0, velocity: [3, 0, 0]}, dt: 1, view: {center: field}");
    const glm::dvec3 start = run.at(0).view_frame.origin;
    EXPECT_LT(glm::distance(run.at(10).view_frame.origin, start + glm::dvec3(30, 0, 0)), 1e-9);
}

TEST(Rubble, TellsThatItRestsOnItsFloorAndHasNoTrails) {
    PaintedRun run(
        "generator: {shape: pile, count: 1, center: [0, 0, 1.5]}, box: {min: [-5, -5, 0], max: [5, 5, 9]}, "
        "gravity: {uniform: [0, 0, -2]}, restitution: 0.2, friction: 0.5, view: {select: 0}");
    EXPECT_FALSE(run.at(3).is_at_rest);
    const Snapshot snapshot = run.at(300);
    EXPECT_TRUE(snapshot.has_soft_contacts && snapshot.is_at_rest && snapshot.draw_list.floor);
    EXPECT_NEAR(snapshot.draw_list.typical_stress, 2, 0.02);
    EXPECT_TRUE(snapshot.draw_list.trails.empty());
}

TEST(PlanetLooks, HaveTheirTiltsAndTheMoonCirclesTheEarth) {
    const Snapshot snapshot =
        PaintedRun("planets: [earth, moon, mars, saturn, uranus], epoch: 2025-03-20.5, collisions: off")
            .at(0);
    const std::vector<Globe>& globes = snapshot.draw_list.globes;
    for (const auto& [index, tilt] : {std::pair{1U, 23.4}, {3, 25.2}, {4, 26.7}, {5, 82.2}}) {
        const Body& body = snapshot.planet(globes.at(index).id);
        const glm::dvec3 normal =
            glm::normalize(glm::cross(glm::make_vec3(body.position), glm::make_vec3(body.velocity)));
        EXPECT_NEAR(std::acos(glm::dot(normal, globes[index].pole)) / degree, tilt, 0.2);
    }
    // At noon of the equinox the Sun stands over the equator at Greenwich, and the Moon always faces the
    // Earth.
    EXPECT_GT(glm::dot(globes[1].meridian, -glm::normalize(globes[1].position)), std::cos(3 * degree));
    EXPECT_GT(glm::dot(globes[2].meridian, glm::normalize(globes[1].position - globes[2].position)),
              std::cos(12 * degree));
    EXPECT_NEAR(osculating_orbit(1, snapshot.planet(1), snapshot)->period(), 27.3, 1);
}

Forecast forecast_of(PaintedRun& run, u64 step, const ForecastRequest& request) {
    const Snapshot snapshot = run.at(step);
    std::future<Excerpt> excerpt = snapshot.excerpt_orders->place(forecast_chooser(request, snapshot));
    run.at(step);
    Forecast last;
    run_forecast(excerpt.get(), request, snapshot.draw_list.first_added, {},
                 [&](const Forecast& forecast) { last = forecast; });
    return last;
}

TEST(Forecast, FindsThePassOfApophisThatTheRunThenMakes) {
    PaintedRun run(open_scene(TRIPTYCH_SOURCE "/scenes/asteroids/9-apophis.yaml").scene);
    const Snapshot start = run.at(0);
    const Forecast forecast = forecast_of(run, 10, {.planet = start.find_planet("earth"), .span = 100});
    ASSERT_EQ(forecast.encounters.size(), 1);
    const Encounter& pass = forecast.encounters[0];
    // JPL gives 37,725 km, give or take 700, at this Julian day.
    EXPECT_NEAR(pass.distance / kilometre, 37'725, 1500);
    EXPECT_NEAR(*start.measures.epoch + pass.time, 2'462'240.407, 0.005);
    const Snapshot then = run.at(static_cast<u64>(std::llround(pass.time / run.scene.real("dt"))));
    EXPECT_NEAR(glm::distance(selected_position(then), then.view_frame.origin), pass.distance, 5 * kilometre);
}

TEST(Forecast, FollowsOnlyTheOrbitsThatCanComeNearAndMissesNoApproach) {
    const std::string field =
        "generator: {shape: belt, count: 2500, size: 3, inner: 0.3, eccentricity: 0.15, thickness: 0.03, "
        "radius: 1e-8, mass: 1e-16, "
        "speed: 0}, planets: [earth], epoch: 2025-01-01, collisions: planets, dt: 100, approaches: 0.05";
    PaintedRun run(field);
    const Forecast forecast = forecast_of(run, 0, {.span = 200});
    EXPECT_LT(forecast.bodies, 1000);

    const InitialState initial = initial_state_of(run.scene, RunContext::silent());
    Stepper whole(run.scene, *run.timeline.device(), initial.bodies, initial_run_state(run.scene, initial));
    whole.advance(2);
    const std::vector<Encounter> all = whole.take_encounters();
    ASSERT_GT(all.size(), 2);
    ASSERT_EQ(forecast.encounters.size(), all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        EXPECT_EQ(forecast.encounters[i].body, all[i].body);
        EXPECT_NEAR(forecast.encounters[i].distance, all[i].distance, 1e-5);
    }
}

TEST(Forecast, FollowsAPileWithFrictionPastAPlanet) {
    PaintedRun run(
        "generator: {shape: pile, count: 12, center: [300, -60, 0], velocity: [0, 20, 0]}, friction: 0.5, "
        "gravity: {mutual: true}, attractors: [{gm: 100}], planets: [{name: P, position: [330, 0, 0]}]");
    const Forecast forecast = forecast_of(run, 2, {.distance = 40, .span = 5});
    // The forecast has no contacts, so the pile is a swarm. All but a stray body stay within twice its
    // radius.
    EXPECT_GE(forecast.encounters.size(), 11);
    for (const Encounter& pass : forecast.encounters) EXPECT_NEAR(pass.distance, 30, 6);
}

TEST(Removals, AreListedAndForgottenWithARewind) {
    PaintedRun run(
        small_belt +
        "dt: 10, launches: [{position: [0.5, 0, 0], velocity: [-0.01, 1e-5, 0], radius: 1e-8, mass: 1e-16}]");
    const Snapshot after = run.at(5);
    ASSERT_EQ(after.removals.size(), 1);
    EXPECT_EQ(after.removals[0].kind, Encounter::Kind::fall);
    EXPECT_EQ(after.removals[0].body, 21);
    EXPECT_EQ(run.at(1).removed, 0);
}

TEST(Resonances, KeepTheirBodiesAwayFromThePlanet) {
    PaintedRun run(
        "generator: {shape: belt, count: 60, size: 3, radius: 1e-8, mass: 1e-16, speed: 0, resonances: "
        "{'1:1': 0.5, '3:2': 0.5}}, "
        "planets: [jupiter], epoch: 2025-01-01, collisions: planets, dt: 200, view: {plots: true}");
    double nearest = HUGE_VAL;
    for (u64 step = 0; step < 200; ++step) {
        const Snapshot snapshot = run.at(step);
        for (const Body& body : std::span(snapshot.sample).first(60))
            nearest = std::min(nearest, glm::distance(glm::make_vec3(body.position),
                                                      glm::make_vec3(snapshot.planets[0].position)));
    }
    EXPECT_GT(nearest, 1.1);
    for (const char* bad :
         {"{'2:3': 0.1}", "{'4:2': 0.1}", "{hildas: 0.1}", "{'1:1': 0.7, '3:2': 0.7}", "[1]"})
        EXPECT_THROW(PaintedRun(small_belt + "generator.resonances: " + bad), InputError) << bad;
}

}  // namespace
}  // namespace triptych::asteroids
