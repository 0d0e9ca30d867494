// The host's side of sliced/kernels.cl, the bit-sliced kernel engine.

#include <bit>

#include "compute/circuit/engine/costs.hpp"
#include "compute/circuit/engine/gpu/device_engine.hpp"
#include "compute/circuit/engine/gpu/sliced_tables.h"
#include "compute/circuit/engine/sliced_layout.hpp"

namespace triptych::circuit {
namespace {

/// For each move, the others that it conflicts with.
std::vector<std::vector<u32>> adjacency_lists(std::span<const SlicedLayout::Conflict> pairs,
                                              std::size_t moves) {
    std::vector<std::vector<u32>> adjacent(moves);
    for (const SlicedLayout::Conflict& pair : pairs) {
        adjacent[pair.first].push_back(pair.second);
        adjacent[pair.second].push_back(pair.first);
    }
    return adjacent;
}

/// A layout as the kernel reads it.
struct SlicedTables {
    SlicedTables(const CompiledCircuit& compiled, const SlicedLayout& layout, u32 shift) {
        sizes = {.shift = shift,
                 .blocks = 0,
                 .planes = static_cast<u32>(compiled.states.items.size()),
                 .moves = static_cast<u32>(layout.moves.size()),
                 .conversions = static_cast<u32>(layout.conversions.size()),
                 .running = plane_of(compiled, compiled.stop_slot, RUNNING) << shift,
                 .stopped = plane_of(compiled, compiled.stop_slot, STOPPED) << shift,
                 .has_self_conflicts = static_cast<u32>(!layout.self_conflicts.empty())};
        add_moves(layout);
        for (const auto [from, to] : layout.conversions)
            conversions.insert(conversions.end(), {from << shift, to << shift});
        for (const Trigger& trigger : compiled.triggers) add_trigger(compiled, trigger);
    }

    SlicedSizes sizes{};
    std::vector<SlicedMove> moves;
    std::vector<u32> lists;
    std::vector<u32> conversions;
    std::vector<SlicedTrigger> triggers;

private:
    /// Appends a list to `lists`, and returns where it starts.
    u32 add_list(std::span<const u32> items) {
        const auto start = static_cast<u32>(lists.size());
        for (const u32 item : items) lists.push_back(item << sizes.shift);
        return start;
    }

    void add_moves(const SlicedLayout& layout) {
        const auto self_conflicts = adjacency_lists(layout.self_conflicts, layout.moves.size());
        const auto conflicts = adjacency_lists(layout.conflicts, layout.moves.size());
        for (std::size_t index = 0; index < layout.moves.size(); ++index) {
            SlicedMove& move = moves.emplace_back();
            std::span tested = layout.tested[index];
            for (u32& test : move.first_tests) {
                test = tested.empty() ? sizes.running : tested[0] << sizes.shift;
                tested = tested.subspan(tested.empty() ? 0 : 1);
            }
            move.rule = layout.moves[index].rule;
            move.subject = layout.moves[index].subject;
            move.tests = add_list(tested);
            move.self_conflicts = add_list(self_conflicts[index]);
            move.conflicts = add_list(conflicts[index]);
            move.cleared = add_list(layout.cleared[index]);
            move.set = add_list(layout.set[index]);
            move.end = add_list({});
        }
    }

    void add_trigger(const CompiledCircuit& compiled, const Trigger& trigger) {
        SlicedTrigger& sliced = triggers.emplace_back();
        const u32 watched = plane_of(compiled, trigger.watched_slot, static_cast<i8>(trigger.watched_state));
        sliced.first_step = 1;
        if (watched == SlicedLayout::no_plane) return;
        sliced.first_step = trigger.first_step;
        sliced.last_step = trigger.last_step;
        sliced.threshold = trigger.threshold;
        sliced.watched = watched << sizes.shift;
        sliced.written = plane_of(compiled, trigger.written_slot, static_cast<i8>(trigger.written_state))
                         << sizes.shift;
        sliced.first_plane = compiled.states.starts[trigger.written_slot] << sizes.shift;
        sliced.past_plane = compiled.states.starts[trigger.written_slot + 1] << sizes.shift;
        sliced.stops = trigger.stops;
    }
};

class SlicedKernelEngine final : public DeviceEngine {
public:
    SlicedKernelEngine(KernelDevice& device, const CompiledCircuit& compiled, const Trials& trials,
                       const KernelTuning& tuning)
        : DeviceEngine(device, compiled, trials, tuning, "compute/circuit/engine/gpu/sliced/kernels.cl") {
        const SlicedLayout layout(compiled);
        const u32 all_bitslices = bitslice_count(trials);
        const SlicedGroup chosen = sliced_group(device.info(), layout.moves.size(), all_bitslices);
        const unsigned group_size = std::bit_floor(
            std::min(tuning.group_size != 0 ? tuning.group_size : chosen.bitslices * chosen.workers,
                     max_group_size()));
        const u32 bitslices =
            std::min(tuning.bitslices != 0 ? tuning.bitslices : chosen.bitslices, group_size);

        const SlicedTables tables(compiled, layout, static_cast<u32>(std::countr_zero(bitslices)));
        sizes_ = tables.sizes;
        sizes_.blocks = (all_bitslices + bitslices - 1) / bitslices;
        moves_ = device.upload(tables.moves);
        lists_ = device.upload(tables.lists);
        conversions_ = device.upload(tables.conversions);
        triggers_ = device.upload(tables.triggers);
        planes_ = device.allocate(std::size_t{sizes_.blocks} * bitslices * sizes_.planes * sizeof(u32));
        plan_groups({sizes_.blocks, bitslices * BITSLICE_TRIALS,
                     bitslices * bitslice_scratch_words(parameters_, sizes_)},
                    group_size);
        pack(compiled.initial, 0);
    }

    std::vector<i8> save() override {
        const std::size_t count = std::size_t{parameters_.trials} * parameters_.slots;
        const std::unique_ptr<Buffer> cells = device_.allocate(count);
        unpack(0, parameters_.trials, *cells);
        return device_.download<i8>(*cells, count);
    }

    void restore(std::span<const i8> slots) override { pack(slots, parameters_.slots); }

    void read_trial(u32 trial, std::span<i8> slots) const override {
        unpack(trial, 1, *one_trial_);
        device_.read(*one_trial_, slots);
    }

    u32 paint(u32 trial, Buffer& target) override {
        unpack(trial, 1, *one_trial_);
        return paint_slots(*one_trial_, 0, target);
    }

private:
    void submit() override {
        launch_advance(sizes_, moves_, lists_, writes_, conversions_, triggers_, planes_);
    }

    void pack(std::span<const i8> slots, u32 stride) {
        const std::unique_ptr<Buffer> cells = device_.allocate(slots.size());
        device_.write(*cells, slots);
        launch_on_rows(*pack_, sizes_.blocks << sizes_.shift, sizes_, state_starts_, states_, cells, stride,
                       planes_);
    }

    void unpack(u32 first, u32 count, Buffer& cells) const {
        launch_on_rows(*unpack_, count, sizes_, state_starts_, states_, planes_, first, count, cells);
    }

    SlicedSizes sizes_{};
    std::unique_ptr<Kernel> pack_ = program_->kernel("pack");
    std::unique_ptr<Kernel> unpack_ = program_->kernel("unpack");

    std::unique_ptr<Buffer> state_starts_ = device_.upload(compiled_.states.starts);
    std::unique_ptr<Buffer> states_ = device_.upload(compiled_.states.items);
    std::unique_ptr<Buffer> writes_ = device_.upload(compiled_.writes);
    std::unique_ptr<Buffer> one_trial_ = device_.allocate(parameters_.slots);
    std::unique_ptr<Buffer> moves_;
    std::unique_ptr<Buffer> lists_;
    std::unique_ptr<Buffer> conversions_;
    std::unique_ptr<Buffer> triggers_;
    std::unique_ptr<Buffer> planes_;
};

}  // namespace

std::unique_ptr<Engine> make_sliced_kernel_engine(KernelDevice& device, const CompiledCircuit& compiled,
                                                  const Trials& trials, const KernelTuning& tuning) {
    return std::make_unique<SlicedKernelEngine>(device, compiled, trials, tuning);
}

}  // namespace triptych::circuit
