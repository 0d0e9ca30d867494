// Every kernel, on cases that are small enough for Oclgrind and busy enough to race. Results must be the cpu
// device's.
#include <cstring>

#include "compute/asteroids/engine.hpp"
#include "compute/asteroids/generator.hpp"
#include "compute/circuit/engine.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"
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

    CpuDevice cpu_;
};
ON_EVERY_DEVICE(EveryKernel);

TEST_P(EveryKernel, Of_asteroids) {
    using namespace asteroids;
    if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    for (const std::size_t small_field : {0U, 1024U}) {
        Physics physics{.dt = 0.7,
                        .max_rounds = 4,
                        .box = Box{{}, {22, 22, 22}, small_field != 0},
                        .attractors = {{{0, 0, -9}, 5}}};
        const std::vector<Body> bodies = generate_bodies({.count = 150, .max_radius = 3}, physics, {});
        const auto tested = make_kernel_engine(kernels(), bodies, small_field);
        const auto wanted = make_engine(cpu_, bodies);
        for (const Collisions collisions : {Collisions::bounce, Collisions::detect, Collisions::off}) {
            physics.collisions = collisions;
            for (Engine* engine : {tested.get(), wanted.get()}) {
                engine->configure(physics, plan_grid(bodies, physics, {.cells = {13, 13, 13}}));
                engine->advance(collisions == Collisions::bounce ? 3 : 1);
            }
        }
        EXPECT_GT(wanted->totals().most_rounds, 2);
        EXPECT_EQ(std::memcmp(tested->bodies().data(), wanted->bodies().data(), bodies.size() * sizeof(Body)),
                  0);
        EXPECT_EQ(tested->overlaps().size(), wanted->overlaps().size());
        EXPECT_EQ(tested->grid_cells().back().index, wanted->grid_cells().back().index);
        const std::size_t bytes = bodies.size() * sizeof(Sprite);
        EXPECT_NEAR(tested->paint({}, *device_->allocate(bytes)), wanted->paint({}, *cpu_.allocate(bytes)),
                    1e-9);
    }
}

TEST_P(EveryKernel, Of_circuit) {
    using namespace circuit;
    for (u64 seed = 0; seed < 12; ++seed) {
        const Netlist net(seed == 0 ? samples::random_wiring(seed, 14, true)
                                    : samples::random_anything(seed));
        const Trials trials{seed, 31, 3};
        const auto tested =
            make_kernel_engine(kernels(), net, trials, {.group_size = 32, .log_capacity = 3, .groups = 2});
        const auto wanted = make_engine(cpu_, net, trials);
        std::array<std::vector<Firing>, 2> logs;
        tested->advance({0.7, 2}, 0, 5, logs.data());
        wanted->advance({0.7, 2}, 0, 5, &logs[1]);
        EXPECT_EQ(tested->save(), wanted->save());
        EXPECT_EQ(logs[0].size(), logs[1].size());
        EXPECT_EQ(tested->paint(1, *device_->allocate(net.slot_of.size())),
                  wanted->paint(1, *cpu_.allocate(net.slot_of.size())));
    }
}

TEST(LoopLimit, ADriverThatCutsLoopsShortGivesAnErrorAndNoWrongResult) {
    const std::shared_ptr<Device> device = open_device("opencl");
    if (!device->info().cuts_loops) GTEST_SKIP() << "the driver lets loops run";
    const circuit::Netlist net(circuit::samples::random_wiring(3, 1200, true));
    EXPECT_THROW(circuit::make_engine(*device, net, {})->advance({0.5, 0}, 0, 3, nullptr), UnsupportedError);
}

}  // namespace
}  // namespace triptych::test
