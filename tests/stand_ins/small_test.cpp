// Every kernel, on cases that are small enough for Oclgrind and busy enough to race. Results must be the cpu
// device's.
#include <cstring>
#include <random>

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/engine/generator.hpp"
#include "compute/asteroids/model/body.h"
#include "compute/circuit/engine/engine.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"
#include "compute/device/mirror/host_mirror.hpp"
#include "tests/compute/asteroids/orbit_cases.hpp"
#include "tests/compute/circuit/samples.hpp"
#include "tests/support/devices.hpp"

namespace triptych::test {
namespace {

class EveryKernel : public DeviceTest {
protected:
    void SetUp() override {
        if (device_->info().kind == DeviceKind::cpu) GTEST_SKIP() << "the device runs no kernels";
    }
    KernelDevice& kernels() { return dynamic_cast<KernelDevice&>(*device_); }
    /// Oclgrind remembers the size of a freed buffer, and takes the rest of a larger one at its address for
    /// undefined. So an engine that follows another needs a context of its own.
    static std::shared_ptr<Device> fresh_device() { return open_device(GetParam()); }

    CpuDevice cpu_;
};
ON_EVERY_DEVICE(EveryKernel);

/// A crowd in which the last two bodies pull the others or not, through every kind of collision and every
/// reading.
std::vector<asteroids::Body> stir_asteroids(Device& device, std::size_t one_group_limit,
                                            asteroids::Precision precision, bool has_bullet = false) {
    using namespace asteroids;
    Physics physics{
        .dt = 0.7,
        .box =
            Box{{}, {17, 17, 17}, on_all_axes(one_group_limit != 0 ? Boundary::periodic : Boundary::walls)},
        .attractors = {{{0, 0, -9}, 5}}};
    if (one_group_limit == 0) physics.gravity = {0.01, 0, 68, true};
    std::vector<Body> bodies = generate_bodies({.count = 70, .max_radius = 3}, physics, {});
    bodies[0].mass = 1000;
    const auto engine =
        make_engine(device, bodies, {.precision = precision, .one_group_limit = one_group_limit});
    for (const Collisions collisions :
         {Collisions::bounce, Collisions::detect, Collisions::merge, Collisions::off}) {
        physics.collisions = collisions;
        engine->configure(physics, plan_grid(bodies, physics, {.cells = {7, 7, 7}}));
        // A whole group searches along a bullet's path. Bounces would take too many rounds under Oclgrind.
        if (has_bullet && collisions == Collisions::merge) {
            SomeBodies bullet = engine->read_some({1});
            bullet.bodies[0].velocity[2] = 240;
            bullet.bodies[0].mass = 1e-9;
            engine->overwrite(bullet);
        }
        engine->advance(collisions == Collisions::bounce ? 2 : 1);
        if (collisions == Collisions::bounce && one_group_limit == 0) {
            EXPECT_FALSE(engine->advance_and_log().empty());
        }
        if (collisions == Collisions::detect) {
            EXPECT_FALSE(engine->overlaps().empty());
        }
    }
    SomeBodies some = engine->read_some({0, 7, 69});
    some.rotors[1].spin[2] += 1;
    reverse_velocity(some.bodies.data());
    engine->overwrite(some);
    engine->reverse();
    if (one_group_limit == 0) {
        physics.collisions = Collisions::bounce;
        physics.soft = SoftContacts{0.5, 0.1, 0.01};
        physics.dt = 0.001;
        engine->configure(physics, plan_grid(bodies, physics, {.cells = {7, 7, 7}}));
        engine->advance_and_log();
    }
    EXPECT_GT(engine->totals().most_rounds, 2);
    EXPECT_LT(engine->paint({}, *device.allocate(bodies.size() * sizeof(Sprite))).bodies, bodies.size());
    return engine->bodies();
}

/// The host follows the device, and only what changed is copied.
TEST_P(EveryKernel, Of_mirror) {
    constexpr std::size_t size = 100'001;
    std::mt19937 dice(1);
    HostMirror mirror(*device_, size);
    std::vector<std::byte> wanted(mirror.buffer().bytes());  // Oclgrind forgets what a shorter write leaves
    std::vector<std::byte> host(size, std::byte{7});
    std::vector<std::byte> flushed = host;  // gets only the ranges that are reported
    for (const std::size_t at : {size - 1, std::size_t{0}, std::size_t{4095}, dice() % size}) {
        wanted[at] = static_cast<std::byte>(1 + dice() % 255);
        device_->write<std::byte>(mirror.buffer(), wanted);
        const std::uint64_t before = device_->bytes_read_back();
        for (const auto [offset, bytes] : mirror.update(host, size))
            std::copy_n(&host[offset], bytes, &flushed[offset]);
        ASSERT_TRUE(std::ranges::equal(flushed, std::span(wanted).first(size))) << at;
        EXPECT_LT(device_->bytes_read_back() - before, 5000);
    }
}

TEST_P(EveryKernel, Of_asteroids) {
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    for (const std::size_t one_group_limit : {0U, 1024U}) {
        const auto found = stir_asteroids(*fresh_device(), one_group_limit, asteroids::Precision::doubles,
                                          one_group_limit == 0);
        const auto wanted = stir_asteroids(cpu_, one_group_limit, {}, one_group_limit == 0);
        EXPECT_EQ(std::memcmp(found.data(), wanted.data(), std::span(wanted).size_bytes()), 0);
    }
}

TEST_P(EveryKernel, Of_single_precision) {
    for (const std::size_t one_group_limit : {0U, 1024U}) {
        const auto found = stir_asteroids(*fresh_device(), one_group_limit, asteroids::Precision::singles);
        for (std::size_t id = 0; const asteroids::Body& wanted : stir_asteroids(cpu_, one_group_limit, {}))
            EXPECT_NEAR(found[id++].position[0], wanted.position[0], 0.01);
    }
}

/// Both methods, in a box that is periodic along x and in a frame that recoils.
void expect_gravity_of_cpu(Device& device, Device& cpu, asteroids::Precision precision,
                           asteroids::GravityMethod method) {
    using namespace asteroids;
    if (method == GravityMethod::tree && device.info().cuts_loops) return;
    Case field{{},
               {.collisions = Collisions::off,
                .box = Box{{}, {17, 17, 17}, {Boundary::periodic, Boundary::open, Boundary::open}},
                .attractors = {{{0, 0, -9}, 0}},
                .gravity = {1, 0, 0, true, {}, method}}};
    field.bodies = generate_bodies({.count = method == GravityMethod::tree ? 10U : 2U}, field.physics, {});
    const auto found = field.start(device, {.precision = precision});
    const auto wanted = field.start(cpu);
    found->advance(1);
    wanted->advance(1);
    const std::vector<Body> bodies = found->bodies();
    for (std::size_t id = 0; const Body& body : wanted->bodies())
        EXPECT_NEAR(bodies[id++].velocity[2], body.velocity[2], 1e-4);
}

TEST_P(EveryKernel, Of_gravity) {
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    for (const auto method : {asteroids::GravityMethod::direct, asteroids::GravityMethod::tree})
        expect_gravity_of_cpu(*fresh_device(), cpu_, asteroids::Precision::doubles, method);
}

TEST_P(EveryKernel, Of_gravity_single_precision) {
    expect_gravity_of_cpu(*device_, cpu_, asteroids::Precision::singles, asteroids::GravityMethod::tree);
}

TEST_P(EveryKernel, Of_orbits) {
    using namespace asteroids;
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    Case system = random_system(1, 4);
    system.physics.dt = 0.1;
    system.physics.collisions = Collisions::merge;
    system.physics.orbits->tolerance = 1e-3;
    system.physics.orbits->approach_distance = 0.1;
    system.bodies[4].radius = 0.02;
    const auto found = system.start(*device_, {.precision = Precision::doubles});
    const auto wanted = system.start(cpu_);
    found->advance(2);
    wanted->advance(2);
    EXPECT_TRUE(have_same_bits(found->bodies(), wanted->bodies()));
    const std::size_t events = wanted->take_orbit_events().size();
    EXPECT_GE(events, 2);
    EXPECT_EQ(found->take_orbit_events().size(), events);
}

TEST_P(EveryKernel, Of_circuit) {
    using namespace circuit;
    for (u64 seed = 0; seed < 12; ++seed) {
        const CompiledCircuit compiled(seed == 0 ? samples::random_wiring(seed, 14, true)
                                                 : samples::random_anything(seed));
        const Trials trials{seed, 31, 3};
        const auto tested = make_kernel_engine(kernels(), compiled, trials,
                                               {.group_size = 32, .log_capacity = 3, .groups = 2});
        const auto wanted = make_engine(cpu_, compiled, trials);
        std::array<std::vector<Firing>, 2> logs;
        tested->advance({0.7, 2}, 0, 5, logs.data());
        wanted->advance({0.7, 2}, 0, 5, &logs[1]);
        EXPECT_EQ(tested->save(), wanted->save());
        EXPECT_EQ(logs[0].size(), logs[1].size());
        EXPECT_EQ(tested->paint(1, *device_->allocate(compiled.slot_of.size())),
                  wanted->paint(1, *cpu_.allocate(compiled.slot_of.size())));
    }
}

TEST(LoopLimit, ADriverThatCutsLoopsShortGivesAnErrorAndNoWrongResult) {
    const std::shared_ptr<Device> device = open_device("opencl");
    if (!device->info().cuts_loops) GTEST_SKIP() << "the driver lets loops run";
    const circuit::CompiledCircuit compiled(circuit::samples::random_wiring(3, 1200, true));
    EXPECT_THROW(circuit::make_engine(*device, compiled, {})->advance({0.5, 0}, 0, 3, nullptr),
                 UnsupportedError);
    // The giant must look at all the others, and a group shares only rows of cells.
    asteroids::Case row{{{{}, 1e6, {1, 0, 0}, 1}}, {.dt = 1}, {.cell_size = 4, .cells = {70'000, 4, 4}}};
    for (int i = 0; i < 70'000; ++i) row.bodies.push_back({{4.0 * i, 0, 0}, 1, {}, 1});
    EXPECT_THROW(row.start(*device)->advance(1), UnsupportedError);
}

}  // namespace
}  // namespace triptych::test
