#include "compute/asteroids/engine.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "compute/asteroids/generator.hpp"
#include "compute/asteroids/grid.h"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"
#include "tests/compute/asteroids/reference.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/vector_targets.hpp"

namespace triptych::asteroids {
namespace {

struct Case {
    std::vector<Body> bodies;
    Physics physics{};
    GridRequest grid{};

    [[nodiscard]] std::unique_ptr<Engine> start(Device& device, bool as_if_large = false) const {
        std::unique_ptr<Engine> engine =
            as_if_large ? make_kernel_engine(dynamic_cast<KernelDevice&>(device), bodies, 0)
                        : make_engine(device, bodies);
        engine->configure(physics, plan_grid(bodies, physics, grid));
        return engine;
    }
};

/// Bodies may overlap, be giants, points or bullets, and lie far from the origin, in a grid that may not suit
/// them.
Case awkward_case(u64 seed) {
    test::Dice dice(seed);
    const double offset = dice.one_of({0.0, -15.0, 1e8});
    const Triple size{dice.between(14, 40), dice.between(14, 40), dice.one_of({14.0, 30.0})};
    Case made{{},
              {dice.one_of({0.05, 0.5, 2.0}),
               dice.one_of({Collisions::bounce, Collisions::bounce, Collisions::bounce, Collisions::detect,
                            Collisions::off}),
               dice.one_of({1.0, 0.5, 0.0}), dice.one_of({1U, 3U, 32U})}};
    if (dice.chance(0.7))
        made.physics.box = Box{{offset, offset, offset},
                               {offset + size[0], offset + size[1], offset + size[2]},
                               dice.chance(0.5)};
    if (dice.chance(0.3)) made.physics.attractors = {{{offset + 5, offset + 5, offset - 9}, 30}};
    for (u32 count = dice.one_of({1U, 2U, 40U, 150U, 150U}); count != 0; --count) {
        Body body{{},
                  dice.chance(0.03) ? dice.one_of({0.0, 6.0}) : dice.between(0.2, 1.2),
                  {},
                  dice.one_of({1.0, 3.0, 500.0})};
        const double speed = dice.chance(0.05) ? dice.one_of({0.0, 60.0}) : 1;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            body.position[axis] = offset + dice.between(0, size[axis]);
            body.velocity[axis] = dice.between(-speed, speed);
        }
        made.bodies.push_back(body);
    }
    if (dice.chance(0.4)) made.grid.cell_size = dice.one_of({0.3, 3.0, 100.0});
    if (dice.chance(0.4)) made.grid.cells = {1 + dice.below(12), 1 + dice.below(5), 1 + dice.below(30)};
    if (dice.chance(0.4)) made.grid.centre = Triple{offset + 7, -1000, 0.1};
    return made;
}

Case gas_case(std::size_t count, double side, Physics physics, bool is_periodic) {
    physics.box = Box{{}, {side, side, side}, is_periodic};
    return {generate_bodies({.count = count, .max_radius = 2}, physics, {}), physics};
}

bool have_same_bits(const std::vector<Body>& a, const std::vector<Body>& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(Body)) == 0;
}

void expect_reference_steps(Device& device, u64 seeds, bool as_if_large = false) {
    for (u64 seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Case wanted = awkward_case(seed);
        const std::unique_ptr<Engine> engine = wanted.start(device, as_if_large);
        Totals totals{};
        for (const u64 steps : {1U, 1U, 3U}) {
            engine->advance(steps);
            for (u64 i = 0; i < steps; ++i) reference::step_in_rounds(wanted.bodies, wanted.physics, totals);
            ASSERT_EQ(engine->totals().collisions, totals.collisions);
            ASSERT_EQ(engine->totals().leftover, totals.leftover);
            ASSERT_TRUE(have_same_bits(engine->bodies(), wanted.bodies));
        }
    }
}

using AsteroidEngine = test::DoubleDeviceTest;
ON_EVERY_DEVICE(AsteroidEngine);

TEST_P(AsteroidEngine, GivesTheBitsOfTestingEveryPair) {
    expect_reference_steps(*device_, test::seeds(100));
    if (device_->info().kind != DeviceKind::cpu) expect_reference_steps(*device_, test::seeds(100), true);
}

TEST(AsteroidVectors, EveryInstructionSetGivesTheBitsOfTestingEveryPair) {
    CpuDevice device;
    test::on_every_vector_target([&] { expect_reference_steps(device, 60); });
}

TEST_P(AsteroidEngine, FollowsExactHardSphereDynamics) {
    for (const bool is_periodic : {false, true}) {
        Case exact = gas_case(80, 24, {.dt = 0.01, .restitution = is_periodic ? 0.8 : 1}, is_periodic);
        const std::unique_ptr<Engine> engine = exact.start(*device_);
        engine->advance(600);
        const u64 collisions = reference::follow_events(exact.bodies, exact.physics, 6);
        EXPECT_GT(collisions, 30);
        EXPECT_EQ(engine->totals().collisions, collisions);
        for (std::size_t id = 0; const Body& body : engine->bodies())
            ASSERT_THAT(body.velocity,
                        testing::Pointwise(testing::DoubleNear(1e-7), exact.bodies[id++].velocity));
    }
}

TEST_P(AsteroidEngine, FindsEachOverlapOnce) {
    for (u64 seed = 0; seed < test::seeds(40); ++seed) {
        Case made = awkward_case(seed);
        if (seed % 8 == 0)
            made.bodies.insert(made.bodies.end(), 50, made.bodies[0]);  // more pairs than bodies
        std::vector<std::pair<u32, u32>> found;
        for (const Pair pair : made.start(*device_)->overlaps()) found.emplace_back(pair.first, pair.second);
        std::ranges::sort(found);
        ASSERT_EQ(found, reference::overlapping_pairs(made.bodies, made.physics)) << "seed " << seed;
    }
}

TEST_P(AsteroidEngine, ConservesMomentumAndEnergyInACrowd) {
    const Case crowd = gas_case(5000, 60, {.dt = 0.3}, true);
    const auto sums = [](const std::vector<Body>& bodies) {
        std::array<double, 4> sum{};
        for (const Body& body : bodies) {
            for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] += body.mass * body.velocity[axis];
            sum[3] += kinetic_energy(&body);
        }
        return sum;
    };
    const std::unique_ptr<Engine> engine = crowd.start(*device_);
    engine->advance(10);
    EXPECT_GT(engine->totals().collisions, 5000);
    EXPECT_EQ(engine->totals().leftover, 0);
    EXPECT_THAT(sums(engine->bodies()), testing::Pointwise(testing::DoubleNear(1e-8), sums(crowd.bodies)));

    CpuDevice one_thread(1);
    const std::unique_ptr<Engine> alone = crowd.start(one_thread);
    alone->advance(10);
    EXPECT_TRUE(have_same_bits(engine->bodies(), alone->bodies()));
}

TEST_P(AsteroidEngine, ABulletDoesNotPassThroughItsTarget) {
    const auto engine = Case{{{{-500, 0, 0}, 0.1, {1e4, 0, 0}, 1}, {{0, 0, 0}, 0.1, {}, 1}}}.start(*device_);
    engine->advance(1);
    EXPECT_NEAR(engine->bodies()[0].position[0], -0.2, 1e-6);
    EXPECT_NEAR(engine->bodies()[1].velocity[0], 1e4, 1e-6);
}

TEST_P(AsteroidEngine, OrbitsAreOfSecondOrder) {
    const auto miss_after_one_turn = [&](u64 steps) {
        const Physics physics{.dt = 2 * std::numbers::pi / static_cast<double>(steps),
                              .collisions = Collisions::off,
                              .attractors = {{{}, 1}}};
        const auto engine = Case{{{{1, 0, 0}, 0.1, {0, 1, 0}, 1}}, physics}.start(*device_);
        engine->advance(steps);
        return engine->bodies()[0].position[1];
    };
    EXPECT_NEAR(miss_after_one_turn(200) / miss_after_one_turn(400), 4, 0.05);
}

TEST_P(AsteroidEngine, GridPositionsRoundDownAndHashIndicesWrap) {
    // The grid covers -4 to 4 on each axis.
    const Case made{
        {{{-4.5, -0.5, 3.9}, 0.1, {}, 1}, {{4, -12.1, 0}, 0.1, {}, 1}}, {}, {2, Triple{}, {4, 4, 4}}};
    const std::vector<GridCell> cells = made.start(*device_)->grid_cells();
    EXPECT_THAT(cells[0].position, testing::ElementsAre(-1, 1, 3));
    EXPECT_THAT(cells[0].wrapped, testing::ElementsAre(3, 1, 3));
    EXPECT_EQ(cells[0].index, 3 + 4 * 1 + 16 * 3);
    EXPECT_THAT(cells[1].position, testing::ElementsAre(4, -5, 2));
    EXPECT_THAT(cells[1].wrapped, testing::ElementsAre(0, 3, 2));
}

TEST_P(AsteroidEngine, PaintsBodiesInOrderOfIdAroundTheAnchor) {
    const Case gas = gas_case(700, 50, {}, false);
    const std::unique_ptr<Engine> engine = gas.start(*device_);
    engine->advance(2);
    const auto target = device_->allocate(gas.bodies.size() * sizeof(Sprite));
    double energy = engine->paint({{25, 0, 0}}, *target);
    const std::vector<Body> bodies = engine->bodies();
    for (u32 id = 0; const Sprite& sprite : device_->download<Sprite>(*target, bodies.size())) {
        ASSERT_EQ(sprite.id, id);
        ASSERT_NEAR(sprite.position[0], bodies[id].position[0] - 25, 1e-5);
        energy -= kinetic_energy(&bodies[id++]);
    }
    EXPECT_NEAR(energy, 0, 1e-9);
}

}  // namespace
}  // namespace triptych::asteroids
