// The host's side of sliced/kernels.cl.

#include <bit>

#include "compute/circuit/engine/costs.hpp"
#include "compute/circuit/engine/gpu/device_engine.hpp"
#include "compute/circuit/engine/gpu/sliced_tables.h"
#include "compute/circuit/engine/sliced_layout.hpp"

namespace triptych::circuit {
namespace {

/// For each move, the others that it is paired with.
std::vector<std::vector<u32>> partners_in(std::span<const SlicedLayout::Rivals> pairs, std::size_t moves) {
    std::vector<std::vector<u32>> partners(moves);
    for (const SlicedLayout::Rivals& pair : pairs) {
        partners[pair.first].push_back(pair.second);
        partners[pair.second].push_back(pair.first);
    }
    return partners;
}

/// A layout as the kernel reads it.
struct SlicedTables {
    SlicedTables(const CompiledCircuit& net, const SlicedLayout& layout, u32 shift) {
        slicing = {.shift = shift,
                   .blocks = 0,
                   .planes = static_cast<u32>(net.states.items.size()),
                   .moves = static_cast<u32>(layout.moves.size()),
                   .conversions = static_cast<u32>(layout.conversions.size()),
                   .running = plane_of(net, net.stop_slot, RUNNING) << shift,
                   .stopped = plane_of(net, net.stop_slot, STOPPED) << shift,
                   .has_twins = static_cast<u32>(!layout.twins.empty())};
        add_moves(layout);
        for (const auto [from, to] : layout.conversions)
            conversions.insert(conversions.end(), {from << shift, to << shift});
        for (const Trigger& trigger : net.triggers) add_trigger(net, trigger);
    }

    Slicing slicing{};
    std::vector<SlicedMove> moves;
    std::vector<u32> lists;
    std::vector<u32> conversions;
    std::vector<SlicedTrigger> triggers;

private:
    /// Returns where it starts.
    u32 add_list(std::span<const u32> items) {
        const auto start = static_cast<u32>(lists.size());
        for (const u32 item : items) lists.push_back(item << slicing.shift);
        return start;
    }

    void add_moves(const SlicedLayout& layout) {
        const auto twins = partners_in(layout.twins, layout.moves.size());
        const auto rivals = partners_in(layout.rivals, layout.moves.size());
        for (std::size_t index = 0; index < layout.moves.size(); ++index) {
            SlicedMove& move = moves.emplace_back();
            std::span tested = layout.tested[index];
            for (u32& test : move.first_tests) {
                test = tested.empty() ? slicing.running : tested[0] << slicing.shift;
                tested = tested.subspan(tested.empty() ? 0 : 1);
            }
            move.rule = layout.moves[index].rule;
            move.subject = layout.moves[index].subject;
            move.tests = add_list(tested);
            move.twins = add_list(twins[index]);
            move.rivals = add_list(rivals[index]);
            move.cleared = add_list(layout.cleared[index]);
            move.set = add_list(layout.set[index]);
            move.end = add_list({});
        }
    }

    void add_trigger(const CompiledCircuit& net, const Trigger& trigger) {
        SlicedTrigger& sliced = triggers.emplace_back();
        const u32 watched = plane_of(net, trigger.watched_slot, static_cast<i8>(trigger.watched_state));
        sliced.first_step = 1;
        if (watched == SlicedLayout::no_plane) return;
        sliced.first_step = trigger.first_step;
        sliced.last_step = trigger.last_step;
        sliced.threshold = trigger.threshold;
        sliced.watched = watched << slicing.shift;
        sliced.written = plane_of(net, trigger.written_slot, static_cast<i8>(trigger.written_state))
                         << slicing.shift;
        sliced.first_plane = net.states.starts[trigger.written_slot] << slicing.shift;
        sliced.past_plane = net.states.starts[trigger.written_slot + 1] << slicing.shift;
        sliced.stops = trigger.stops;
    }
};

class SlicedKernelEngine final : public DeviceEngine {
public:
    SlicedKernelEngine(KernelDevice& device, const CompiledCircuit& net, const Trials& trials,
                       const KernelTuning& tuning)
        : DeviceEngine(device, net, trials, tuning, "compute/circuit/engine/gpu/sliced/kernels.cl") {
        const SlicedLayout layout(net);
        const u32 all_teams = team_count(trials);
        const SlicedGroup chosen = sliced_group(device.info(), layout.moves.size(), all_teams);
        const unsigned group_size = std::bit_floor(std::min(
            tuning.group_size != 0 ? tuning.group_size : chosen.teams * chosen.workers, max_group_size()));
        const u32 teams = std::min(tuning.teams != 0 ? tuning.teams : chosen.teams, group_size);

        const SlicedTables tables(net, layout, static_cast<u32>(std::countr_zero(teams)));
        slicing_ = tables.slicing;
        slicing_.blocks = (all_teams + teams - 1) / teams;
        moves_ = device.upload(tables.moves);
        lists_ = device.upload(tables.lists);
        conversions_ = device.upload(tables.conversions);
        triggers_ = device.upload(tables.triggers);
        planes_ = device.allocate(std::size_t{slicing_.blocks} * teams * slicing_.planes * sizeof(u32));
        share_out({slicing_.blocks, teams * TEAM_SIZE, teams * team_scratch_words(launch_, slicing_)},
                  group_size);
        pack(net.initial, 0);
    }

    std::vector<i8> save() override {
        const std::size_t count = std::size_t{launch_.trials} * launch_.slots;
        const std::unique_ptr<Buffer> cells = device_.allocate(count);
        unpack(0, launch_.trials, *cells);
        return device_.download<i8>(*cells, count);
    }

    void restore(std::span<const i8> slots) override { pack(slots, launch_.slots); }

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
        launch_advance(slicing_, moves_, lists_, writes_, conversions_, triggers_, planes_);
    }

    void pack(std::span<const i8> slots, u32 stride) {
        const std::unique_ptr<Buffer> cells = device_.allocate(slots.size());
        device_.write(*cells, slots);
        launch_on_rows(*pack_, slicing_.blocks << slicing_.shift, slicing_, state_starts_, states_, cells,
                       stride, planes_);
    }

    void unpack(u32 first, u32 count, Buffer& cells) const {
        launch_on_rows(*unpack_, count, slicing_, state_starts_, states_, planes_, first, count, cells);
    }

    Slicing slicing_{};
    std::unique_ptr<Kernel> pack_ = program_->kernel("pack");
    std::unique_ptr<Kernel> unpack_ = program_->kernel("unpack");

    std::unique_ptr<Buffer> state_starts_ = device_.upload(net_.states.starts);
    std::unique_ptr<Buffer> states_ = device_.upload(net_.states.items);
    std::unique_ptr<Buffer> writes_ = device_.upload(net_.writes);
    std::unique_ptr<Buffer> one_trial_ = device_.allocate(launch_.slots);
    std::unique_ptr<Buffer> moves_;
    std::unique_ptr<Buffer> lists_;
    std::unique_ptr<Buffer> conversions_;
    std::unique_ptr<Buffer> triggers_;
    std::unique_ptr<Buffer> planes_;
};

}  // namespace

std::unique_ptr<Engine> make_sliced_kernel_engine(KernelDevice& device, const CompiledCircuit& net,
                                                  const Trials& trials, const KernelTuning& tuning) {
    return std::make_unique<SlicedKernelEngine>(device, net, trials, tuning);
}

}  // namespace triptych::circuit
