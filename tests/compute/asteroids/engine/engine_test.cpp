// The engines against the plain references.
#include <gmock/gmock.h>

#include "compute/asteroids/engine/readings.h"
#include "compute/device/cpu/cpu_device.hpp"
#include "tests/compute/asteroids/cases.hpp"
#include "tests/compute/asteroids/reference.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/vector_targets.hpp"

namespace triptych::asteroids {
namespace {

const EngineOptions in_doubles{.precision = Precision::doubles};

void expect_reference_steps(Device& device, u64 seeds) {
    for (u64 seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Case wanted = awkward_case(seed);
        const auto engine =
            wanted.start(device, {.precision = Precision::doubles, .one_group_limit = seed % 2 * 1024});
        Totals totals{};
        for (const u64 steps : {1U, 1U, 3U}) {
            engine->advance(steps);
            for (u64 i = 0; i < steps; ++i) reference::step_in_rounds(wanted.bodies, wanted.physics, totals);
            ASSERT_EQ(engine->totals().collisions, totals.collisions);
            ASSERT_TRUE(have_same_bits(engine->bodies(), wanted.bodies));
        }
    }
}

using AsteroidEngine = test::DoubleDeviceTest;
ON_EVERY_DEVICE(AsteroidEngine);

TEST_P(AsteroidEngine, GivesTheBitsOfTestingEveryPair) {
    expect_reference_steps(*device_, test::seeds(120));
}

TEST(AsteroidVectors, EveryInstructionSetGivesTheBitsOfTestingEveryPair) {
    CpuDevice device;
    test::on_every_vector_target([&] { expect_reference_steps(device, 25); });
}

TEST(AsteroidRebuildInterval, KeepingTheSortForManyStepsMissesNoContact) {
    CpuDevice device;
    for (u64 seed = 0; seed < test::seeds(60); ++seed) {
        Case wanted = awkward_case(seed);
        wanted.physics.attractors.clear();
        wanted.physics.gravity = {};
        wanted.physics.dt = seed % 2 == 0 ? 0.05 : 0.2;
        wanted.grid = {.cell_size = seed % 3 == 0 ? 0.0 : 6.0};
        wanted.bodies.resize(std::min<std::size_t>(wanted.bodies.size(), 80));
        const auto engine = wanted.start(device);
        engine->advance(60);
        Totals totals{};
        for (int step = 0; step < 60; ++step)
            reference::step_in_rounds(wanted.bodies, wanted.physics, totals);
        ASSERT_EQ(engine->totals().collisions, totals.collisions) << "seed " << seed;
        ASSERT_TRUE(have_same_bits(engine->bodies(), wanted.bodies)) << "seed " << seed;
    }
}

/// The bullet's cascade fills the segment grid, and full groups search for the giant and the bullet.
TEST_P(AsteroidEngine, ABulletInAGasWithAGiantGivesTheBitsOfTestingEveryPair) {
    for (u64 seed = 0; seed < test::seeds(3); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        test::Dice dice(seed);
        Case wanted = gas_case(500, 44, {.restitution = dice.one_of({1.0, 0.8})}, seed % 3 == 0);
        if (seed % 3 == 1) wanted.physics.box.reset();
        wanted.bodies.push_back({{1, dice.between(15, 30), 20}, 1, {dice.one_of({1e3, 2e3}), 30, 70}, 5});
        if (!wanted.physics.box) wanted.bodies.push_back({{22, 22, 73}, 30, {0, 0, -10}, 1e4});
        const auto engine =
            wanted.start(*device_, {.precision = Precision::doubles, .one_group_limit = seed % 2 * 1024});
        engine->advance(3);
        Totals totals{};
        for (int step = 0; step < 3; ++step) reference::step_in_rounds(wanted.bodies, wanted.physics, totals);
        EXPECT_GT(totals.collisions, 30);
        ASSERT_TRUE(have_same_bits(engine->bodies(), wanted.bodies));
    }
}

TEST_P(AsteroidEngine, AddedBodiesGiveTheBitsOfTestingEveryPair) {
    for (u64 seed = 0; seed < test::seeds(40); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Case wanted = awkward_case(seed);
        const std::vector<Body> later(wanted.bodies.begin() + (std::ssize(wanted.bodies) + 1) / 2,
                                      wanted.bodies.end());
        wanted.bodies.resize(wanted.bodies.size() - later.size());
        const auto engine = wanted.start(*device_, {.precision = Precision::doubles,
                                                    .spare_capacity = later.size() + seed % 3,
                                                    .one_group_limit = seed % 2 * 1024});
        Totals totals{};
        for (const std::span<const Body> added :
             {std::span(later).first(later.size() / 2), std::span(later).subspan(later.size() / 2), {}}) {
            engine->advance(2);
            for (int step = 0; step < 2; ++step)
                reference::step_in_rounds(wanted.bodies, wanted.physics, totals);
            engine->add_bodies(added);
            wanted.bodies.insert(wanted.bodies.end(), added.begin(), added.end());
        }
        ASSERT_EQ(engine->totals().collisions, totals.collisions);
        ASSERT_TRUE(have_same_bits(engine->bodies(), wanted.bodies));
    }
}

TEST_P(AsteroidEngine, AddsBodiesWithoutReadingAnyBackAndOnlyUpToItsCapacity) {
    const Case gas = gas_case(50, 24, {}, true);
    const auto engine = gas.start(*device_, {.spare_capacity = 2});
    const u64 read_back = device_->bytes_read_back();
    EXPECT_THROW(engine->add_bodies(std::span(gas.bodies).first(3)), std::length_error);
    engine->add_bodies(std::span(gas.bodies).first(2));
    EXPECT_EQ(device_->bytes_read_back(), read_back);
    EXPECT_THAT(engine->overlaps(), testing::ElementsAre(Pair{0, 50}, Pair{1, 51}));
}

TEST_P(AsteroidEngine, TakesOverTheColumnsOfAnotherEngine) {
    const Case gas = gas_case(3, 24, {}, true);
    const auto engine = gas.start(*device_, {.columns = {{.mark = {7, 1}}, {.mark = {2, 5}}}});
    std::vector<u32> hits;
    engine->for_each([&](u32 /*id*/, const Reading& reading) { hits.push_back(reading.columns.mark.hits); });
    EXPECT_THAT(hits, testing::ElementsAre(7, 2, 0));
}

TEST_P(AsteroidEngine, FollowsExactHardSphereDynamics) {
    for (const bool is_periodic : {false, true}) {
        Case exact = gas_case(80, 24, {.dt = 0.01, .restitution = is_periodic ? 0.8 : 1}, is_periodic);
        const std::unique_ptr<Engine> engine = exact.start(*device_, in_doubles);
        engine->advance(600);
        const u64 collisions = reference::follow_events(exact.bodies, exact.physics, 6);
        EXPECT_GT(collisions, 30);
        EXPECT_EQ(engine->totals().collisions, collisions);
        for (std::size_t id = 0; const Body& body : engine->bodies())
            ASSERT_THAT(body.velocity,
                        testing::Pointwise(testing::DoubleNear(1e-7), exact.bodies[id++].velocity));
    }
}

TEST_P(AsteroidEngine, ACrowdHasTheBitsOfOneThread) {
    for (const Collisions collisions : {Collisions::bounce, Collisions::merge}) {
        const Case crowd = gas_case(9000, 90, {.dt = 0.15, .collisions = collisions}, true);
        const auto engine = crowd.start(*device_, in_doubles);
        CpuDevice one_thread(1);
        const auto alone = crowd.start(one_thread);
        engine->advance(8);
        alone->advance(8);
        EXPECT_GT(alone->totals().collisions, 2000);
        EXPECT_TRUE(have_same_bits(engine->bodies(), alone->bodies()));
    }
}

/// Each test runs in single precision, where the device has that.
class SingleAsteroidEngine : public test::DeviceTest {
protected:
    void SetUp() override {
        if (device_->info().kind == DeviceKind::cpu) GTEST_SKIP() << "the device works in double precision";
        device_->set_avoids_doubles(true);
    }
};
ON_EVERY_DEVICE(SingleAsteroidEngine);

TEST_P(SingleAsteroidEngine, FollowsTheReferenceFarFromTheOriginAndAtAnyScale) {
    for (const auto& [offset, scale] : {std::pair{0.0, 1.0}, {1e8, 1.0}, {0.0, 1e-30}, {-5.0, 1e25}}) {
        Case wanted = gas_case(150, 30, {.dt = 0.2}, scale == 1);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (Body& body : wanted.bodies) {
                body.position[axis] = (body.position[axis] + offset) * scale;
                body.velocity[axis] *= scale;
                if (axis == 0) body.radius *= scale;
            }
            wanted.physics.box->min[axis] = offset * scale;
            wanted.physics.box->max[axis] = (offset + 30) * scale;
        }
        const auto engine = wanted.start(*device_);
        ASSERT_TRUE(engine->is_in_single_precision());
        engine->advance(12);
        Totals totals{};
        for (int step = 0; step < 12; ++step)
            reference::step_in_rounds(wanted.bodies, wanted.physics, totals);
        EXPECT_GT(totals.collisions, 20);
        EXPECT_EQ(engine->totals().collisions, totals.collisions);
        for (std::size_t id = 0; const Body& body : engine->bodies())
            ASSERT_THAT(body.position,
                        testing::Pointwise(testing::DoubleNear(2e-4 * scale), wanted.bodies[id++].position));
    }
}

TEST_P(SingleAsteroidEngine, HasTheSameBitsWithAnyGridAndAfterARestart) {
    for (u64 seed = 0; seed < test::seeds(30); ++seed) {
        Case made = awkward_case(seed);
        const EngineOptions options{.units = units_for(made.bodies, made.physics),
                                    .one_group_limit = seed % 2 * 1024};
        const auto unbroken = made.start(*device_, options);
        unbroken->advance(4);
        made.grid = {.cells = {1, 1, 1}};  // so that every pair is tested
        const auto first = made.start(*device_, options);
        first->advance(2);
        made.bodies = first->bodies();
        const auto second = made.start(*device_, options);
        second->advance(2);
        ASSERT_TRUE(have_same_bits(second->bodies(), unbroken->bodies())) << "seed " << seed;
    }
}

TEST_P(SingleAsteroidEngine, SaysWhenABodyLeavesItsRange) {
    const auto engine =
        Case{{{{}, 1, {1e6, 0, 0}, 1}}, {.dt = 1, .collisions = Collisions::off}}.start(*device_);
    engine->advance(1);
    EXPECT_EQ(engine->bodies()[0].position[0], 1e6);
    engine->advance(10);
    EXPECT_THROW(engine->bodies(), UnsupportedError);
}

TEST(AsteroidGrid, PositionsRoundDownAndHashIndicesWrap) {
    // The grid covers -4 to 4 on each axis.
    const std::vector<Body> bodies{{{-4.5, -0.5, 3.9}, 0.1, {}, 1}, {{4, -12.1, 0}, 0.1, {}, 1}};
    const GridPlan grid = plan_grid(bodies, {}, {2, Triple{}, {4, 4, 4}});
    EXPECT_THAT(grid_cell_of(bodies[0], grid).position, testing::ElementsAre(-1, 1, 3));
    EXPECT_THAT(grid_cell_of(bodies[0], grid).wrapped, testing::ElementsAre(3, 1, 3));
    EXPECT_EQ(grid_cell_of(bodies[0], grid).index, 3 + 4 * 1 + 16 * 3);
    EXPECT_THAT(grid_cell_of(bodies[1], grid).position, testing::ElementsAre(4, -5, 2));
    EXPECT_THAT(grid_cell_of(bodies[1], grid).wrapped, testing::ElementsAre(0, 3, 2));
}

TEST(AsteroidGrid, ItsTableFollowsTheBodiesAndNotTheVolume) {
    Case gas = gas_case(4000, 70, {}, false);
    gas.physics.box.reset();
    const GridPlan even = plan_grid(gas.bodies, gas.physics, {});
    // A giant, a bullet, and half of the gas far away.
    gas.bodies[0].radius = 1e5;
    gas.bodies[1].velocity[0] = 1e9;
    for (std::size_t id = 2; id < gas.bodies.size(); id += 2) gas.bodies[id].position[1] += 1e8;
    const GridPlan awkward = plan_grid(gas.bodies, gas.physics, {});
    EXPECT_LT(awkward.buckets, 3 * gas.bodies.size());
    std::vector<u32> counts(awkward.buckets);
    for (const Body& body : gas.bodies) ++counts[grid_cell_of(body, awkward).index];
    EXPECT_LT(std::ranges::max(counts), 25);
    EXPECT_LT(even.buckets, 3 * gas.bodies.size());
}

}  // namespace
}  // namespace triptych::asteroids
