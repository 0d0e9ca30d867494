// Contacts under gravity, hard and soft, against conservation laws and closed forms. Nothing here uses the
// engines' arithmetic.
#include <gmock/gmock.h>

#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/orbit_cases.hpp"
#include "tests/support/devices.hpp"

namespace triptych::asteroids {
namespace {

struct Invariants {
    Triple momentum{}, angular_momentum{};
    double kinetic = 0, energy = 0;
};

Invariants invariants_of(Engine& engine) {
    Invariants sums;
    engine.for_each([&](u32 /*id*/, const Reading& reading) {
        const auto& [position, radius, velocity, mass] = reading.body;
        for (std::size_t x = 0; x < 3; ++x) {
            const std::size_t y = (x + 1) % 3;
            const std::size_t z = (x + 2) % 3;
            const double spin = reading.rotor.spin[x];
            sums.momentum[x] += mass * velocity[x];
            sums.angular_momentum[x] +=
                mass * (position[y] * velocity[z] - position[z] * velocity[y] + 0.4 * radius * radius * spin);
            sums.kinetic += 0.5 * mass * (velocity[x] * velocity[x] + 0.4 * radius * radius * spin * spin);
        }
        sums.energy += reading.potential_energy;
    });
    sums.energy += sums.kinetic;
    return sums;
}

/// A random field of mixed sizes, under any mix of gravity and boundaries.
Case random_field(u64 seed) {
    test::Dice dice(seed);
    Physics physics{.dt = 0.02, .restitution = dice.one_of({1.0, 0.7, 0.2})};
    const auto any_boundary = [&] {
        return dice.one_of({Boundary::walls, Boundary::periodic, Boundary::open});
    };
    if (dice.chance(0.5)) {
        physics.gravity = {0.5, 0, 0};
        if (dice.chance(0.3)) physics.attractors = {{{0, 0, -14}, 60, 5}};
    } else {
        physics.box = Box{{-7, -7, -7}, {7, 7, 7}, {any_boundary(), any_boundary(), Boundary::walls}};
        physics.gravity.uniform = {0, 0, dice.one_of({0.0, -2.0})};
    }
    return {generate_bodies(
                {.count = 40, .seed = seed, .max_radius = dice.one_of({1.0, 2.5}), .speed = 2, .size = 14},
                physics, {}),
            physics};
}

Case ball_on_floor(const Triple& gravity, double height, double speed, SoftContacts contacts) {
    return {{{{0, 0, height}, 1, {speed, 0, 0}, 1}},
            {.dt = 0.1,
             .restitution = 0.5,
             .box = Box{{-100, -100, 0}, {100, 100, 20}},
             .gravity = {.uniform = gravity},
             .soft = contacts}};
}

using ContactLaws = test::DoubleDeviceTest;
ON_EVERY_DEVICE(ContactLaws);

const EngineOptions with_doubles{.precision = Precision::doubles};

TEST_P(ContactLaws, HoldInRandomFields) {
    u64 collisions = 0;
    for (u64 seed = 0; seed < test::seeds(device_->info().kind == DeviceKind::cpu ? 60 : 9); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Case field = random_field(seed);
        Physics& physics = field.physics;
        if (seed % 3 == 1) physics.collisions = Collisions::merge;
        if (seed % 3 == 2)
            physics.soft =
                SoftContacts{seed % 2 == 0 ? 0.5 : 0, seed % 4 < 2 ? 0.2 : 0, seed % 5 == 0 ? 0.3 : 0};
        const auto engine = field.start(*device_, with_doubles);
        const Invariants before = invariants_of(*engine);
        engine->advance(60);
        const Invariants after = invariants_of(*engine);
        collisions += engine->totals().collisions;
        for (std::size_t axis = 0; axis < 3 && physics.attractors.empty(); ++axis) {
            if (physics.box && physics.box->has_walls(axis)) continue;
            if (!physics.box || !physics.soft) {
                EXPECT_NEAR(after.momentum[axis], before.momentum[axis], 1e-8);
            }
            if (!physics.box) {
                EXPECT_NEAR(after.angular_momentum[axis], before.angular_momentum[axis], 1e-7);
            }
        }
        if (physics.collisions == Collisions::merge) continue;
        const double tolerance = (physics.soft ? 5e-3 : (physics.box ? 1e-5 : 3e-4)) * after.kinetic;
        EXPECT_LT(after.energy, before.energy + tolerance);
        if (physics.restitution == 1 && !physics.soft) {
            EXPECT_GT(after.energy, before.energy - tolerance);
        }
    }
    EXPECT_GT(collisions, 100);
}

TEST_P(ContactLaws, TwoBallsThatFallTogetherKeepTheirEnergy) {
    const auto engine =
        Case{{{{0.3, 0, 0}, 0.1, {}, 1}, {{-0.3, 0, 0}, 0.1, {}, 1}}, {.dt = 0.005, .gravity = {1, 0, 0}}}
            .start(*device_, with_doubles);
    double nearest = 1;
    engine->advance(600);
    for (int look = 0; look < 30; ++look) {
        engine->advance(5);
        nearest = std::min(nearest, fabs(invariants_of(*engine).energy + 1 / 0.6));
    }
    EXPECT_GE(engine->totals().collisions, 5);
    EXPECT_LT(nearest, 2e-5);
}

TEST_P(ContactLaws, ARockBouncesOffASolidAttractorOrMergesIntoIt) {
    for (const bool follows_orbits : {false, true}) {
        Case fall{{{{6, 0, 0}, 0.1, {0, 0.5, 0}, 1}}, {.dt = 0.02, .attractors = {{{}, 15, 3}}}};
        if (follows_orbits) fall.physics.orbits = Orbits{.centre_radius = 3, .is_centre_solid = true};
        const auto bouncing = fall.start(*device_, with_doubles);
        bouncing->advance(300);
        EXPECT_NEAR(invariants_of(*bouncing).energy, 0.125 - 2.5, 1e-4);
        EXPECT_GT(distance_between(bouncing->bodies()[0].position, Triple().data()), 3.1);
        fall.physics.collisions = Collisions::merge;
        const auto merging = fall.start(*device_, with_doubles);
        merging->advance(300);
        EXPECT_EQ(merging->bodies()[0].mass, 0);
    }
}

using SoftBodies = test::DeviceTest;
ON_EVERY_DEVICE(SoftBodies);

TEST_P(SoftBodies, PartWithTheRestitution) {
    for (const double restitution : {1.0, 0.6, 0.1}) {
        const auto engine = Case{{{{0, 0, 0}, 1, {1, 0, 0}, 1}, {{3.7, 0, 0}, 2, {}, 5}},
                                 {.dt = 0.5, .restitution = restitution, .soft = SoftContacts()}}
                                .start(*device_);
        engine->advance(4);
        EXPECT_NEAR(engine->bodies()[1].velocity[0] - engine->bodies()[0].velocity[0], restitution, 0.012);
        EXPECT_EQ(engine->totals().collisions, 1);
    }
}

TEST_P(SoftBodies, RollAtFiveSevenths) {
    // The slope, the first speed, the rolling friction, and the speed after ten units of time.
    for (const auto& [slope, speed, rolling, wanted] : {std::array{0.0, 1.0, 0.0, 5.0 / 7},
                                                        {0.2, 0.0, 0.0, 10.0 / 7},
                                                        {0.2, 0.0, 0.1, 5.0 / 7},
                                                        {0.1, 0.0, 0.2, 0.0}}) {
        const auto engine = ball_on_floor({slope, 0, -1}, 1, speed, {0.3, rolling}).start(*device_);
        engine->advance(100);
        const Reading ball = engine->read({0, 1, 1})[0];
        EXPECT_NEAR(ball.body.velocity[0], wanted, 0.015);
        EXPECT_NEAR(ball.rotor.spin[1], wanted, 0.015);
        EXPECT_NEAR(ball.rotor.load, 1, 0.01);
    }
}

TEST_P(SoftBodies, HangFromACeilingWhileCohesionCarriesThem) {
    for (const double cohesion : {0.7, 0.3}) {
        const auto engine = ball_on_floor({0, 0, -1}, 19, 0, {.cohesion = cohesion}).start(*device_);
        engine->advance(15);
        EXPECT_EQ(engine->bodies()[0].position[2] > 18.9, cohesion * std::numbers::pi > 1);
    }
}

Case poured_pile(std::size_t count, double max_radius) {
    Case pile = ball_on_floor({0, 0, -1}, 1, 0, {0.5, 0.1});
    pile.physics.box = Box{{},
                           {11, 11, 0.15 * static_cast<double>(count) * max_radius},
                           {Boundary::periodic, Boundary::walls, Boundary::walls}};
    pile.bodies = generate_bodies({.count = count, .max_radius = max_radius}, pile.physics, {});
    return pile;
}

TEST(SoftPile, CarriesItsWeightFallsAsleepAndWakesForANewBody) {
    CpuDevice device(1);
    const auto engine = poured_pile(150, 3).start(device, {.spare_capacity = 1});
    engine->advance(1000);
    ASSERT_TRUE(engine->is_asleep());
    const std::vector<Body> bodies = engine->bodies();
    for (const auto [a, b] : engine->overlaps()) {
        const double apart = std::hypot(std::remainder(bodies[a].position[0] - bodies[b].position[0], 11),
                                        bodies[a].position[1] - bodies[b].position[1],
                                        bodies[a].position[2] - bodies[b].position[2]);
        EXPECT_LT(bodies[a].radius + bodies[b].radius - apart,
                  0.015 * std::min(bodies[a].radius, bodies[b].radius));
    }
    const Body rock{{5, 5, 60}, 1, {}, 1};
    engine->add_bodies({&rock, 1});
    engine->advance(10);
    EXPECT_NEAR(engine->bodies().back().position[2], 59.5, 1e-9);
}

TEST(SoftPile, ADeepBedWithoutRollingFrictionComesToRestAtTheWantedOverlap) {
    Case bed = ball_on_floor({0, 0, -1}, 1, 0, {0.5});
    bed.physics.dt = 0.5;
    bed.physics.box = Box{{}, {11, 11, 64}, {Boundary::periodic, Boundary::periodic, Boundary::walls}};
    bed.bodies = generate_bodies({.count = 480}, bed.physics, {});
    CpuDevice device(1);
    const auto engine = bed.start(device);
    engine->advance(200);
    ASSERT_TRUE(engine->is_asleep());
    const std::vector<Body> bodies = engine->bodies();
    for (const auto [a, b] : engine->overlaps()) {
        const auto apart = [&](int axis) {
            return std::remainder(bodies[a].position[axis] - bodies[b].position[axis], 11);
        };
        EXPECT_GT(std::hypot(apart(0), apart(1), apart(2)), 2 - 0.01);
    }
}

TEST(SoftPile, AnElasticBallKeepsItsEnergyOverManyBounces) {
    Case drop = ball_on_floor({0, 0, -1}, 5, 0, {});
    drop.physics.restitution = 1;
    CpuDevice device(1);
    const auto engine = drop.start(device);
    const double start = invariants_of(*engine).energy;
    engine->advance(3400);
    EXPECT_NEAR(invariants_of(*engine).energy, start, 3e-4 * 4);
}

TEST(SoftPile, ThatTurnsAsOneKeepsItsEnergy) {
    const Physics physics{
        .dt = 10, .restitution = 0.5, .gravity = {1, 0, 0}, .soft = SoftContacts{0.5, 0.2, 1, 0.03}};
    const GeneratorSettings ball{
        .shape = GeneratorSettings::Shape::pile, .count = 30, .speed = 0, .spin = 0.3};
    CpuDevice device(1);
    const auto engine = Case{generate_bodies(ball, physics, {}), physics}.start(device);
    engine->advance(10);
    const Invariants settled = invariants_of(*engine);
    engine->advance(60);
    EXPECT_LT(invariants_of(*engine).energy, settled.energy + 1e-4 * settled.kinetic);
}

TEST(SoftPile, ABoulderOnAGrainComesToRest) {
    Case stack = ball_on_floor({0, 0, -1}, 1, 0, {0.5});
    stack.physics.box->max[2] = 40;
    stack.bodies.push_back({{0, 0, 12}, 10, {}, 1000});
    CpuDevice device(1);
    const auto engine = stack.start(device);
    engine->advance(1500);
    EXPECT_TRUE(engine->is_asleep());
}

TEST(SoftPile, AHeavyBallRestsOnALightOne) {
    CpuDevice device(1);
    Case stack = ball_on_floor({0, 0, -1}, 1, 0, {});
    stack.bodies.push_back({{0, 0, 3}, 1, {}, 1e4});
    const auto engine = stack.start(device);
    engine->advance(200);
    EXPECT_NEAR(engine->bodies()[1].position[2], 3, 0.02);
}

TEST(SoftPile, ABoulderThatFallsOnAGrainGainsNoEnergy) {
    CpuDevice device(1);
    for (const double grain_mass : {1.0, massless}) {
        Case drop = ball_on_floor({0, 0, -1}, 1, 0, {});
        drop.bodies[0].mass = grain_mass;
        drop.bodies.push_back({{0, 0, 8}, 4, {}, 8000});
        const auto engine = drop.start(device);
        const double start = invariants_of(*engine).energy;
        for (int look = 0; look < 60; ++look) {
            engine->advance(1);
            ASSERT_LT(invariants_of(*engine).energy, 1.001 * start);
        }
    }
}

TEST(SoftPile, ABallThatStartsInTheFloorRisesOutOfIt) {
    CpuDevice device(1);
    const auto engine = ball_on_floor({0, 0, -1}, 0.3, 0, {}).start(device);
    engine->advance(1000);
    EXPECT_TRUE(engine->is_asleep());
    EXPECT_NEAR(engine->bodies()[0].position[2], 1, 0.03);
}

TEST(SoftPile, ASlowRollIsNotPutToSleep) {
    CpuDevice device(1);
    const auto engine = ball_on_floor({0.0005, 0, -1}, 1, 0, {0.5}).start(device);
    engine->advance(1000);
    EXPECT_NEAR(engine->bodies()[0].position[0], 5.0 / 7 * 0.0005 * 100 * 100 / 2, 0.02);
}

TEST_P(ContactLaws, ARockDoesNotDriveAwayThePlanetThatHoldsIt) {
    for (const bool is_soft : {false, true}) {
        Case pair{{{{12, 0, 0}, 1, {}, 1}, {{}, 10, {}, 1000}}, {.dt = 0.02, .gravity = {1, 0, 1}}};
        if (is_soft) pair.physics.soft = SoftContacts();
        const auto engine = pair.start(*device_, with_doubles);
        engine->advance(100);
        EXPECT_GE(engine->totals().collisions, 2);
        EXPECT_NEAR(engine->bodies()[1].velocity[0], 0, 1e-9);
    }
}

TEST_P(ContactLaws, ASoftPileHasTheSameBitsOnAnyDeviceAndGridAndAfterARestart) {
    Case pile = poured_pile(device_->info().kind == DeviceKind::cpu ? 1500 : 60, 1.5);
    pile.physics.gravity = {0.01, 0, 0, false, {0, 0, -3}};
    if (device_->info().kind != DeviceKind::cpu) pile.physics.gravity.method = GravityMethod::direct;
    CpuDevice one_thread(1);
    const auto unbroken = pile.start(one_thread);
    unbroken->advance(16);
    pile.grid.cell_size = 5;
    const auto first = pile.start(*device_, with_doubles);
    first->advance(11);
    pile.bodies = first->bodies();
    const auto second = pile.start(*device_, {.precision = Precision::doubles, .extras = first->extras()});
    u64 logged = 0;
    for (int step = 0; step < 5; ++step) logged += second->advance_and_log().size();
    EXPECT_TRUE(have_same_bits(second->bodies(), unbroken->bodies()));
    EXPECT_GT(logged, 10);
    EXPECT_EQ(first->totals().collisions + logged, unbroken->totals().collisions);
}

}  // namespace
}  // namespace triptych::asteroids
