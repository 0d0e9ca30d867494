#include "compute/circuit/engine/engine.hpp"

#include <gmock/gmock.h>

#include "compute/circuit/sim/known_answer.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"
#include "tests/compute/circuit/reference.hpp"
#include "tests/compute/circuit/samples.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/vector_targets.hpp"

namespace triptych::circuit {
namespace {

using Maker = std::function<std::unique_ptr<Engine>(const CompiledCircuit&, const Trials&)>;
using Log = std::vector<std::tuple<u64, u32, u32>>;

std::vector<i8> cells_of_trial(const CompiledCircuit& compiled, const std::vector<i8>& slots, u32 trial) {
    std::vector<i8> cells(compiled.slot_of.size());
    compiled.expand(std::span(slots).subspan(trial * compiled.initial.size()), cells);
    return cells;
}

Log sorted_log(const std::vector<Firing>& firings) {
    Log log;
    for (const Firing& firing : firings) log.emplace_back(firing.step, firing.trial, firing.event);
    std::ranges::sort(log);
    return log;
}

/// Single steps, so that a fault shows where it begins, and then longer runs, which keep more between steps.
void expect_reference_steps(const Maker& make, u64 seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    test::Dice dice(seed);
    const CompiledCircuit compiled(seed % 3 == 0 ? samples::random_wiring(seed, 14, true)
                                                 : samples::random_anything(seed));
    const Trials trials{seed, dice.one_of<u64>({0, 30, u64{1} << 40}), dice.one_of({1U, 5U, 35U})};
    const std::unique_ptr<Engine> engine = make(compiled, trials);
    std::vector<CellSpace> spaces(trials.count, compiled.circuit.space);
    const std::vector<Event>& events = compiled.circuit.events;
    std::vector<u64> totals(events.size() + compiled.writes.size());
    std::vector<bool> has_stopped(trials.count);
    u64 step = 0;
    for (const u64 steps : {1U, 1U, 1U, 1U, 5U, 11U}) {
        const Dynamics dynamics{dice.one_of({1.0, 0.5, 0.5, 0.7}), dice.one_of<u64>({0, 1, 3})};
        std::vector<Firing> found;
        engine->advance(dynamics, step, steps, &found);
        Log wanted;
        for (const u64 end = step + steps; step < end; ++step) {
            for (u32 trial = 0; trial < trials.count; ++trial) {
                if (has_stopped[trial]) continue;
                for (const u32 event : reference::step(spaces[trial], compiled.circuit, dynamics, seed,
                                                       trials.first + trial, step)) {
                    const bool is_event = event < events.size();
                    if (is_event || compiled.circuit.rule_set.rules[event - events.size()].is_recorded)
                        wanted.emplace_back(step, trial, event);
                    if (is_event && events[event].stops) has_stopped[trial] = true;
                    ++totals[event];
                }
            }
        }
        const std::vector<i8> slots = engine->save();
        for (u32 trial = 0; trial < trials.count; ++trial)
            ASSERT_EQ(cells_of_trial(compiled, slots, trial), spaces[trial].cells)
                << "trial " << trial << ", step " << step;
        std::ranges::sort(wanted);
        ASSERT_EQ(sorted_log(found), wanted) << "step " << step;
    }
    std::vector<u64> counted = engine->event_totals(events.size());
    std::ranges::copy(engine->rule_totals(), std::back_inserter(counted));
    EXPECT_EQ(counted, totals);
}

void expect_reference_runs(const Maker& make, u64 seeds) {
    for (u64 seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed)
        expect_reference_steps(make, seed);
}

TEST(CircuitCpuEngines, TheSparseOneFollowsTheReference) {
    CpuDevice device(3);
    test::on_every_vector_target([&] {
        expect_reference_runs(
            [&](auto& compiled, auto& trials) { return make_sparse_engine(device, compiled, trials); }, 120);
    });
}

TEST(CircuitCpuEngines, TheSlicedOneFollowsTheReference) {
    CpuDevice device(3);
    test::on_every_vector_target([&] {
        expect_reference_runs(
            [&](auto& compiled, auto& trials) {
                return compiled.varies_by_trial ? make_engine(device, compiled, trials)
                                                : make_sliced_engine(device, compiled, trials);
            },
            120);
    });
}

TEST(CircuitCpuEngines, AgreeOverManyBlocksAndALongRun) {
    CpuDevice device;
    const CompiledCircuit compiled(samples::random_wiring(1, 30, true));
    const Trials trials{5, 17, 1100};
    const auto sparse = make_sparse_engine(device, compiled, trials);
    const auto sliced = make_sliced_engine(device, compiled, trials);
    sparse->advance({0.5, 0}, 0, 60, nullptr);
    sliced->restore(sparse->save());
    sparse->advance({0.3, 0}, 60, 60, nullptr);
    sliced->advance({0.3, 0}, 60, 60, nullptr);
    EXPECT_TRUE(sparse->save() == sliced->save());
}

/// The digest also pins the random stream: saved pictures replay from their seed.
TEST(CircuitKnownAnswer, IsWhatTheReferenceGives) {
    const KnownAnswer known = known_answer();
    u64 digest = 0;
    for (u64 trial = known.trials.first; trial < known.trials.first + known.trials.count; ++trial) {
        CellSpace space = known.circuit.space;
        for (u64 step = 0; step < known.steps; ++step)
            reference::step(space, known.circuit, known.dynamics, known.trials.seed, trial, step);
        digest = add_to_digest(digest, space.cells);
    }
    EXPECT_EQ(digest, known.digest);
}

using CircuitEngine = test::DeviceTest;
ON_EVERY_DEVICE(CircuitEngine);

TEST_P(CircuitEngine, FollowsTheReference) {
    expect_reference_runs(
        [&](auto& compiled, auto& trials) { return make_engine(*device_, compiled, trials); },
        test::seeds(45));
}

TEST_P(CircuitEngine, FollowsItInWideGroupsAndWithALogThatKeepsFilling) {
    auto* kernels = dynamic_cast<KernelDevice*>(device_.get());
    if (kernels == nullptr) GTEST_SKIP() << "the device runs no kernels";
    expect_reference_runs(
        [&](auto& compiled, auto& trials) { return make_kernel_engine(*kernels, compiled, trials, {32, 7}); },
        test::seeds(45));
}

TEST_P(CircuitEngine, FollowsItSlicedInGroupsOfAnyShape) {
    auto* kernels = dynamic_cast<KernelDevice*>(device_.get());
    if (kernels == nullptr) GTEST_SKIP() << "the device runs no kernels";
    for (const KernelTuning tuning : {KernelTuning{}, {32, 7, 1, 1}, {32, 7, 0, 4}}) {
        expect_reference_runs(
            [&](auto& compiled, auto& trials) {
                return compiled.varies_by_trial
                           ? make_engine(*device_, compiled, trials)
                           : make_sliced_kernel_engine(*kernels, compiled, trials, tuning);
            },
            test::seeds(30));
    }
}

/// The sliced kernel against the sparse engine: from its state, with fewer groups than blocks.
void expect_sliced_kernel_to_go_on(KernelDevice& device, const Circuit& circuit, const Trials& trials,
                                   u64 steps) {
    CpuDevice cpu;
    const CompiledCircuit compiled(circuit);
    if (compiled.varies_by_trial) return;
    const auto wanted = make_sparse_engine(cpu, compiled, trials);
    const auto tested = make_sliced_kernel_engine(
        device, compiled, trials, {.group_size = 32, .log_capacity = 50, .groups = 2, .bitslices = 2});
    wanted->advance({0.7, 2}, 0, 2, nullptr);
    tested->restore(wanted->save());
    std::vector<Firing> wanted_log;
    std::vector<Firing> found_log;
    wanted->advance({0.7, 2}, 2, steps, &wanted_log);
    tested->advance({0.7, 2}, 2, steps, &found_log);
    EXPECT_TRUE(tested->save() == wanted->save());
    EXPECT_EQ(sorted_log(found_log), sorted_log(wanted_log));

    const u32 last = trials.count - 1;
    std::vector<i8> slots(compiled.initial.size());
    tested->read_trial(last, slots);
    const std::vector<i8> cells = cells_of_trial(compiled, wanted->save(), last);
    EXPECT_EQ(cells_of_trial(compiled, slots, 0), cells);
    const auto target = device.allocate(cells.size());
    EXPECT_EQ(tested->paint(last, *target), std::ranges::count(cells, token));
    EXPECT_EQ(device.download<i8>(*target, cells.size()), cells);
}

TEST_P(CircuitEngine, GoesOnSlicedInManyBlocks) {
    auto* kernels = dynamic_cast<KernelDevice*>(device_.get());
    if (kernels == nullptr) GTEST_SKIP() << "the device runs no kernels";
    for (u64 seed = 0; seed < test::seeds(8); ++seed) {
        SCOPED_TRACE(seed);
        expect_sliced_kernel_to_go_on(
            *kernels, seed == 0 ? samples::random_wiring(1, 20, true) : samples::random_anything(seed),
            {seed, 17, 500}, 12);
    }
}

using CircuitEveryKernel = test::DeviceTest;
ON_EVERY_DEVICE(CircuitEveryKernel);

/// Small enough for Oclgrind.
TEST_P(CircuitEveryKernel, Of_sliced) {
    auto* kernels = dynamic_cast<KernelDevice*>(device_.get());
    if (kernels == nullptr) GTEST_SKIP() << "the device runs no kernels";
    expect_sliced_kernel_to_go_on(*kernels, samples::random_wiring(0, 8, true), {0, 31, 100}, 2);
    for (u64 seed = 1; seed < 7; ++seed)
        expect_sliced_kernel_to_go_on(*kernels, samples::random_anything(seed), {seed, 31, 3}, 3);
}

TEST_P(CircuitEngine, GoesOnFromAnotherEnginesStateAndPaintsIt) {
    CpuDevice cpu;
    const CompiledCircuit compiled(samples::random_wiring(2, 20, true));
    const auto unbroken = make_engine(cpu, compiled, {3, 0, 4});
    const auto resumed = make_engine(*device_, compiled, {3, 0, 4});
    unbroken->advance({0.5, 0}, 0, 10, nullptr);
    resumed->restore(unbroken->save());
    unbroken->advance({0.5, 0}, 10, 10, nullptr);
    resumed->advance({0.5, 0}, 10, 10, nullptr);

    const std::vector<i8> wanted = cells_of_trial(compiled, unbroken->save(), 2);
    const auto target = device_->allocate(wanted.size());
    EXPECT_EQ(resumed->paint(2, *target), std::ranges::count(wanted, token));
    EXPECT_EQ(device_->download<i8>(*target, wanted.size()), wanted);
}

TEST_P(CircuitEngine, NeverDuplicatesOrLosesATokenAwayFromABin) {
    for (u64 seed = 0; seed < 8; ++seed) {
        const CompiledCircuit compiled(samples::random_wiring(seed, 24, false));
        const std::vector<i8>& start = compiled.circuit.space.cells;
        const auto engine = make_engine(*device_, compiled, {seed, 0, 6});
        engine->advance({seed % 2 == 0 ? 1 : 0.5, 0}, 0, 50, nullptr);
        const std::vector<i8> slots = engine->save();
        for (u32 trial = 0; trial < 6; ++trial) {
            const std::vector<i8> cells = cells_of_trial(compiled, slots, trial);
            EXPECT_NE(cells, start);
            EXPECT_TRUE(std::ranges::is_permutation(cells, start)) << "seed " << seed;
        }
    }
}

/// In a space that looks the same after a quarter turn, cells that the turn exchanges hold tokens equally
/// often.
TEST(CircuitFairness, NoDirectionIsFavoured) {
    CpuDevice device;
    constexpr u32 trials = 40'000;
    for (const double probability : {1.0, 0.5}) {
        for (u64 seed = 0; seed < 4; ++seed) {
            constexpr u32 side = 11;
            const auto turned = [](u32 cell) { return cell % side * side + side - 1 - cell / side; };
            Circuit circuit{{{}, side, side, {}}, samples::base_rules(), {}, {}};
            for (test::Dice dice(seed); circuit.space.cells.size() < std::size_t{side} * side;) {
                const std::size_t cell = circuit.space.cells.size();
                const bool is_wired = cell % side % 3 == 2 || cell / side % 3 == 2;
                circuit.space.cells.push_back(is_wired ? dice.one_of({wire, wire, token}) : vacant);
            }
            for (u32 cell = 0; cell < side * side; ++cell) {
                for (u32 other = turned(cell); other != cell; other = turned(other))
                    circuit.space.cells[other] = circuit.space.cells[cell];
            }
            const CompiledCircuit compiled(circuit);
            const auto engine = make_engine(device, compiled, {seed, 0, trials});
            engine->advance({probability, 0}, 0, 9, nullptr);
            const std::vector<i8> slots = engine->save();
            std::vector<double> tokens(circuit.space.cells.size());
            for (u32 trial = 0; trial < trials; ++trial) {
                for (u32 cell = 0; const i8 state : cells_of_trial(compiled, slots, trial))
                    tokens[cell++] += state == token ? 1 : 0;
            }
            EXPECT_THAT(tokens, testing::Contains(testing::AllOf(testing::Gt(0), testing::Lt(trials))))
                << "nothing was left to chance";
            for (u32 cell = 0; cell < side * side; ++cell)
                ASSERT_NEAR(tokens[cell], tokens[turned(cell)],
                            4.5 * std::sqrt(tokens[cell] + tokens[turned(cell)]))
                    << "seed " << seed;
        }
    }
}

TEST(CompiledCircuit, FollowsWhatCanFireAndNotTheArea) {
    Circuit circuit{samples::space_from("1121111"), samples::base_rules(), {}, {}};
    const std::size_t sites = CompiledCircuit(circuit).sites.size();
    circuit.space.height = 10'000;
    circuit.space.cells.resize(70'000);
    EXPECT_EQ(CompiledCircuit(circuit).sites.size(), sites);
    EXPECT_LT(CompiledCircuit(circuit).initial.size(), 10);
}

}  // namespace
}  // namespace triptych::circuit
