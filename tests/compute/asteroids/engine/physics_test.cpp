// The engines against closed forms and conservation laws, in the precision that each device prefers.
#include <gmock/gmock.h>

#include <numbers>
#include <set>
#include <thread>

#include "compute/asteroids/engine/readings.h"
#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/cases.hpp"
#include "tests/compute/asteroids/reference.hpp"
#include "tests/support/devices.hpp"

namespace triptych::asteroids {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::Pointwise;

/// Momentum, mass, volume over 4 pi / 3, and energy.
std::array<double, 6> conserved_in(Engine& engine) {
    std::array<double, 6> sums{};
    engine.for_each([&](u32 /*id*/, const Reading& reading) {
        const Body& body = reading.body;
        for (std::size_t axis = 0; axis < 3; ++axis) sums[axis] += body.mass * body.velocity[axis];
        sums[3] += body.mass;
        sums[4] += std::pow(body.radius, 3);
        sums[5] += kinetic_energy(&body) + reading.potential_energy;
    });
    return sums;
}

double rounding_of(const Engine& engine) {
    return engine.is_in_single_precision() ? 1e-6 : 1e-13;
}

double deepest_overlap(Engine& engine) {
    const std::vector<Body> bodies = engine.bodies();
    double deepest = 0;
    for (const Pair pair : engine.overlaps()) {
        Triple offset{};
        const double squared =
            offset_to(bodies[pair.first].position, bodies[pair.second].position, nullptr, offset.data());
        deepest = std::max(deepest, bodies[pair.first].radius + bodies[pair.second].radius - sqrt(squared));
    }
    return deepest;
}

using AsteroidPhysics = test::DeviceTest;
ON_EVERY_DEVICE(AsteroidPhysics);

TEST_P(AsteroidPhysics, FindsEachOverlapOnceAroundTheOriginAndAcrossPeriodicFaces) {
    for (u64 seed = 0; seed < test::seeds(30); ++seed) {
        Case made = awkward_case(seed);
        if (seed % 8 == 0)
            made.bodies.insert(made.bodies.end(), 50, made.bodies[0]);  // more pairs than bodies
        ASSERT_EQ(made.start(*device_)->overlaps(), reference::overlapping_pairs(made.bodies, made.physics))
            << "seed " << seed;
    }
}

TEST_P(AsteroidPhysics, FindsEveryOverlapInTinyPeriodicBoxes) {
    test::Dice dice(1);
    for (u32 cells = 1; cells <= 4; ++cells) {
        Case made{{},
                  {.box = Box{{}, {5, 5, 5}, on_all_axes(Boundary::periodic)}},
                  {.cells = {cells, cells, cells}}};
        for (int i = 0; i < 14; ++i)
            made.bodies.push_back({{dice.between(0, 5), dice.between(0, 5), dice.between(0, 5)}, 0.8, {}, 1});
        EXPECT_EQ(made.start(*device_)->overlaps(), reference::overlapping_pairs(made.bodies, made.physics));
    }
}

TEST_P(AsteroidPhysics, BouncesConserveMomentumAndEnergyInACrowd) {
    const auto engine = gas_case(2000, 44, {.dt = 0.3}, true).start(*device_);
    const auto before = conserved_in(*engine);
    engine->advance(10);
    EXPECT_GT(engine->totals().collisions, 2000);
    EXPECT_THAT(conserved_in(*engine), Pointwise(DoubleNear(3000 * rounding_of(*engine)), before));
}

TEST_P(AsteroidPhysics, MergersConserveMassMomentumAndVolume) {
    const auto engine = gas_case(600, 45, {.dt = 0.5, .collisions = Collisions::merge}, true).start(*device_);
    auto before = conserved_in(*engine);
    engine->advance(12);
    const auto after = conserved_in(*engine);
    EXPECT_LT(after[5], 0.8 * before[5]);
    before[5] = after[5];
    EXPECT_THAT(after, Pointwise(DoubleNear(1000 * rounding_of(*engine)), before));
    const auto gone =
        std::ranges::count_if(engine->bodies(), [](const Body& body) { return is_gone(&body); });
    EXPECT_GT(gone, 200);
    EXPECT_EQ(engine->totals().collisions, gone);
}

TEST_P(AsteroidPhysics, TheHeavierSurvivesAMergerAtTheCentreOfMass) {
    const auto engine = Case{{{{0, 0, 0}, 1, {2, 0, 0}, 1}, {{6, 1.8, 0}, 2, {-1, 0, 0}, 3}},
                             {.dt = 2, .collisions = Collisions::merge}}
                            .start(*device_);
    const std::vector<Event> log = engine->advance_and_log();
    ASSERT_EQ(log.size(), 1);
    EXPECT_NEAR(log[0].time, 1.2, 1e-5);
    EXPECT_NEAR(log[0].speed, 3, 1e-5);
    const Body merged = engine->bodies()[1];
    EXPECT_THAT(merged.position, Pointwise(DoubleNear(1e-5), Triple{4, 1.35, 0}));
    EXPECT_THAT(merged.velocity, Pointwise(DoubleNear(1e-6), Triple{-0.25, 0, 0}));
    EXPECT_NEAR(merged.radius, std::cbrt(9), 10 * rounding_of(*engine));
}

TEST_P(AsteroidPhysics, ABulletDoesNotPassThroughItsTarget) {
    const auto engine = Case{{{{-500, 0, 0}, 0.1, {1e4, 0, 0}, 1}, {{0, 0, 0}, 0.1, {}, 1}}}.start(*device_);
    engine->advance(1);
    EXPECT_NEAR(engine->bodies()[0].position[0], -0.2, 1e4 * rounding_of(*engine));
    EXPECT_NEAR(engine->bodies()[1].velocity[0], 1e4, 1e5 * rounding_of(*engine));
}

TEST_P(AsteroidPhysics, AGiantTakesAllHitsOfAHailInOneStep) {
    Case hail{{{{}, 100, {}, 1e9}}, {.dt = 1}};
    for (int i = 0; i < 500; ++i) {
        const double height = (i + 0.5) / 250 - 1;
        const Triple way{sqrt(1 - height * height) * std::cos(2.4 * i),
                         sqrt(1 - height * height) * std::sin(2.4 * i), height};
        const double distance = 102 + 0.01 * i;
        hail.bodies.push_back({{distance * way[0], distance * way[1], distance * way[2]},
                               1,
                               {-9 * way[0], -9 * way[1], -9 * way[2]},
                               1});
    }
    for (const Collisions collisions : {Collisions::bounce, Collisions::merge}) {
        hail.physics.collisions = collisions;
        const auto engine = hail.start(*device_);
        engine->advance(1);
        EXPECT_EQ(engine->totals().collisions, 500);
        EXPECT_THAT(engine->overlaps(), testing::IsEmpty());
    }
}

TEST_P(AsteroidPhysics, GrainsOnItsWayDoNotCarryABodyPastAnotherOrAWall) {
    for (const bool has_wall : {false, true}) {
        Case field{{{{}, 1, {100, 0, 0}, 100},
                    {{5, 0.9, 0}, 0.1, {}, 1e-3},
                    {{40, 0.9, 0}, 0.1, {}, 1e-3},
                    {{90, 0.9, 0}, 0.1, {}, 1e-3}},
                   {.dt = 1}};
        if (has_wall) {
            // It meets the side wall before it would reach the last grain.
            field.physics.box = {{-9, -1.5, -9}, {200, 9, 9}};
            field.bodies[0].velocity[1] = -1;
            field.bodies[2].position[1] = 0.5;
            field.bodies[3].position[1] = -1.3;
        } else {
            field.bodies.push_back({{50, 0, 0}, 1, {}, 100});
        }
        const auto engine = field.start(*device_);
        engine->advance(1);
        EXPECT_EQ(engine->bodies()[3].velocity[0] == 0, has_wall)
            << "only the body that is hit gets to the last grain";
        EXPECT_NEAR(engine->bodies()[0].position[0], has_wall ? 100 : 48, 0.1);
    }
}

TEST_P(AsteroidPhysics, AChainOfBouncesRunsToItsEndWithinTheStep) {
    Case row{{}, {.restitution = 0.99}};
    for (int i = 0; i <= 100; ++i) row.bodies.push_back({{2.5 * i, 0, 0}, 1, {i == 0 ? 1e3 : 0, 0, 0}, 1});
    const auto engine = row.start(*device_);
    engine->advance(1);
    EXPECT_NEAR(engine->bodies()[100].velocity[0], 1e3 * std::pow(0.995, 100), 1e-2);
    EXPECT_TRUE(
        std::ranges::is_sorted(engine->bodies(), {}, [](const Body& body) { return body.position[0]; }));
}

TEST_P(AsteroidPhysics, ARowThatIsWedgedBetweenWallsEndsItsStep) {
    Case row{{{{1, 2, 2}, 1, {1, 0, 0}, 1}, {{3, 2, 2}, 1, {}, 1}, {{5, 2, 2}, 1, {}, 1}},
             {.box = Box{{}, {6, 4, 4}}}};
    const auto engine = row.start(*device_);
    engine->advance(3);
    EXPECT_NEAR(conserved_in(*engine)[5], 0.5, 1000 * rounding_of(*engine));
    EXPECT_LT(deepest_overlap(*engine), 0.2);
}

TEST_P(AsteroidPhysics, TheLogHasEachCollisionOnceAndChangesNothing) {
    for (const Collisions collisions : {Collisions::bounce, Collisions::merge, Collisions::detect}) {
        // Passing through each other, they meet more often in a step than there are bodies.
        const Case gas = gas_case(
            200, 24, {.dt = collisions == Collisions::detect ? 5 : 0.4, .collisions = collisions}, true);
        const auto logged = gas.start(*device_);
        const auto plain = gas.start(*device_);
        plain->advance(3);
        std::set<std::tuple<int, double, u32, u32>> events;
        for (int step = 0; step < 3; ++step) {
            for (const Event& event : logged->advance_and_log()) {
                EXPECT_LT(event.first, event.second);
                events.emplace(step, event.time, event.first, event.second);
            }
        }
        EXPECT_GT(events.size(), collisions == Collisions::detect ? 600 : 40);
        EXPECT_EQ(events.size(), plain->totals().collisions);
        EXPECT_EQ(logged->totals().collisions, plain->totals().collisions);
        EXPECT_TRUE(have_same_bits(logged->bodies(), plain->bodies()));
    }
}

TEST_P(AsteroidPhysics, OrbitsAreOfSecondOrder) {
    const auto miss_after_one_orbit = [&](u64 steps, bool is_around_source) {
        Case orbit{{{{1, 0, 0}, 0.1, {0, 1, 0}, 1e-15}},
                   {.dt = 2 * pi / static_cast<double>(steps), .collisions = Collisions::off}};
        if (is_around_source) {
            orbit.bodies.push_back({{}, 0.1, {}, 1});
            orbit.physics.gravity.first_source = 1;
        } else {
            orbit.physics.attractors = {{{}, 1}};
        }
        const auto engine = orbit.start(*device_);
        engine->advance(steps);
        return engine->bodies()[0].position[1];
    };
    for (const bool is_around_source : {false, true})
        EXPECT_NEAR(miss_after_one_orbit(50, is_around_source) / miss_after_one_orbit(100, is_around_source),
                    4, 0.05);
}

TEST_P(AsteroidPhysics, APlanetThatPullsItsSunHasThePeriodOfBothMasses) {
    const Physics physics{
        .dt = pi / 200, .collisions = Collisions::off, .attractors = {{{}, 1}}, .gravity = {1, 0, 0, true}};
    const auto engine = Case{{{{1, 0, 0}, 0.01, {0, 2, 0}, 3}}, physics}.start(*device_);
    engine->advance(200);
    EXPECT_THAT(engine->bodies()[0].position, Pointwise(DoubleNear(3e-3), Triple{1, 0, 0}));
}

TEST_P(AsteroidPhysics, MutualGravityConservesMomentumAndEnergy) {
    Case cloud{generate_bodies({.count = 300, .max_radius = 2, .size = 60}, {}, {}),
               {.dt = 0.05, .collisions = Collisions::off, .gravity = {0.3, 0.5, 0}}};
    const auto engine = cloud.start(*device_);
    const auto before = conserved_in(*engine);
    engine->advance(40);
    const auto after = conserved_in(*engine);
    const Sums sums = engine->paint({}, *device_->allocate(300 * sizeof(Sprite)));
    EXPECT_LT(sums.potential_energy, -sums.kinetic_energy);
    EXPECT_NEAR(sums.kinetic_energy + sums.potential_energy, before[5], 1e-4 * fabs(before[5]));
    EXPECT_NEAR(after[5], before[5], 1e-4 * fabs(before[5]));
    for (std::size_t axis = 0; axis < 3; ++axis)
        EXPECT_NEAR(after[axis], before[axis], 1000 * rounding_of(*engine));
}

TEST_P(AsteroidPhysics, TwoFieldsAtOnceDoNotDisturbEachOther) {
    const Case gas = gas_case(1500, 50, {.dt = 0.3}, true);
    const auto end_on = [&](Device& device) {
        const auto engine = gas.start(device);
        engine->advance(6);
        return engine->bodies();
    };
    const std::vector<Body> alone = end_on(*device_);
    const std::shared_ptr<Device> second = open_device(GetParam());
    std::vector<Body> beside;
    std::thread other([&] { beside = end_on(*second); });
    EXPECT_TRUE(have_same_bits(end_on(*device_), alone));
    other.join();
    EXPECT_TRUE(have_same_bits(beside, alone));
}

TEST_P(AsteroidPhysics, TheOrderOfSettingsDoesNotMatter) {
    const Case gas = gas_case(300, 30, {.dt = 0.3}, true);
    const auto direct = gas.start(*device_);
    const auto late = Case{gas.bodies, {.collisions = Collisions::off}, {.cell_size = 100}}.start(
        *device_, {.units = units_for(gas.bodies, gas.physics)});
    late->configure(gas.physics, plan_grid(gas.bodies, gas.physics, {}));
    direct->advance(5);
    late->advance(5);
    EXPECT_GT(late->totals().collisions, 50);
    EXPECT_TRUE(have_same_bits(late->bodies(), direct->bodies()));
}

TEST_P(AsteroidPhysics, PaintsBodiesInOrderOfIdAroundTheAnchor) {
    const Case gas = gas_case(700, 50, {.dt = 0.5}, false);
    const auto engine = gas.start(*device_);
    engine->advance(2);
    const auto target = device_->allocate(gas.bodies.size() * sizeof(Sprite));
    double energy = engine->paint({{25, 0, 0}}, *target).kinetic_energy;
    const std::vector<Body> bodies = engine->bodies();
    const GridPlan grid = plan_grid(gas.bodies, gas.physics, {});
    u64 hits = 0;
    for (u32 id = 0; const Sprite& sprite : device_->download<Sprite>(*target, bodies.size())) {
        ASSERT_EQ(sprite.id, id);
        ASSERT_NEAR(sprite.position[0], bodies[id].position[0] - 25, 1e-5);
        ASSERT_EQ(sprite.hash_index, grid_cell_of(bodies[id], grid).index);
        ASSERT_EQ(sprite.steps_since_hit < 2, sprite.hits != 0);
        hits += sprite.hits;
        energy -= kinetic_energy(&bodies[id++]);
    }
    EXPECT_NEAR(static_cast<double>(hits), 2 * static_cast<double>(engine->totals().collisions),
                6);  // pressing leaves no mark
    EXPECT_NEAR(energy, 0, 1e4 * rounding_of(*engine));
}

}  // namespace
}  // namespace triptych::asteroids
