// The processor's bit-sliced engine. A vector holds one bit plane of a block of trials: a bit for each trial
// and a word for each bitslice. Matching, drawing and writing are then a few logical operations for hundreds
// of trials.

#include <bit>
#include <utility>

#include "compute/circuit/engine/cpu/host_engine.hpp"
#include "compute/circuit/engine/sliced_layout.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/circuit/engine/cpu/sliced_engine.cpp"
#include <hwy/foreach_target.h>

#include "compute/circuit/engine/cpu/vector_stream-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {
namespace {

constexpr std::size_t block_trials = lanes * BITSLICE_TRIALS;

/// A set of the trials of one block.
struct alignas(lanes * sizeof(u32)) Plane {
    std::array<u32, lanes> words{};

    [[nodiscard]] HWY_INLINE Words get() const { return hn::Load(d, words.data()); }
    HWY_INLINE void put(Words trials) { hn::Store(trials, d, words.data()); }
    HWY_INLINE void add(Words trials) { put(hn::Or(get(), trials)); }
    HWY_INLINE void remove(Words trials) { put(hn::AndNot(trials, get())); }
};

struct Block {
    std::vector<Plane> planes;
    u64 first_bitslice = 0;
};

/// Steps one block after another. Each thread has its own, since it holds the scratch memory.
class Stepper {
public:
    Stepper(const CompiledCircuit& compiled, const SlicedLayout& layout)
        : compiled_(compiled),
          layout_(layout),
          pending_(layout.moves.size()),
          blocked_(layout.moves.size()),
          live_(layout.moves.size() + 1),
          active_conflicts_(layout.conflicts.size() + 1),
          order_keys_(compiled.writes.size()),
          orders_(layout.rule_pairs) {}

    void run(Block& block, const Trials& trials, const StepRange& range, Tally& tally) {
        planes_ = block.planes.data();
        std::array<u64, lanes> bitslice_keys{};
        for (std::size_t lane = 0; lane < lanes; ++lane)
            bitslice_keys[lane] = bitslice_key(trials.seed, block.first_bitslice + lane);
        Plane& running = planes_[plane_of(compiled_, compiled_.stop_slot, RUNNING)];
        for (u64 step = range.first_step; step < range.end_step && any(running.get()); ++step) {
            const FiringRecorder recorder{step, block.first_bitslice * BITSLICE_TRIALS - trials.first, tally};
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const StepKey key = step_key(bitslice_keys[lane], step);
                key_first_.words[lane] = key.first;
                key_second_.words[lane] = key.second;
            }
            ++stamp_;
            match(running.get(), range.thresholds);
            drop_self_conflicts();
            resolve();
            fire_moves(recorder);
            if (compiled_.converts_at(range.dynamics, step)) convert(running.get());
            fire_events(running, recorder);
        }
    }

private:
    /// Counts and logs the firings of one step.
    struct FiringRecorder {
        u64 step;
        u64 first_trial;  ///< the block's first trial, counted from the engine's; it wraps below 0
        Tally& tally;

        HWY_INLINE void record(const Plane& trials, u32 event, bool is_logged) const {
            u64 count = 0;
            for (const u32 word : trials.words) count += hwy::PopCount(word);
            tally.totals[event] += count;
            for (std::size_t lane = 0; lane < lanes && is_logged && tally.keeps_firings; ++lane) {
                for (u32 rest = trials.words[lane]; rest != 0; rest &= rest - 1)
                    tally.firings.push_back(
                        {step, static_cast<u32>(first_trial + lane * BITSLICE_TRIALS + LOWEST_BIT(rest)),
                         event});
            }
        }
    };

    /// A conflict whose moves have both survived their draws in some trials.
    struct ActiveConflict {
        const SlicedLayout::Conflict* conflict = nullptr;
        const Plane* first_leads = nullptr;
    };
    /// A rule's `order_key` in every trial of the block.
    struct OrderKeys {
        std::array<Plane, BITSLICE_TRIALS> of_trial;
        u64 stamp = 0;
    };
    /// The trials in which the first rule of a pair is applied before the second.
    struct PairOrder {
        Plane first_leads;
        u64 stamp = 0;
    };

    [[nodiscard]] HWY_INLINE Words mixed(u32 subject) const {
        return mix_subjects(key_first_.get(), key_second_.get(), hn::Set(d, subject));
    }

    /// `bernoulli` for all `trials`.
    [[nodiscard]] HWY_INLINE Words draw(Words trials, u32 subject, u32 purpose, u64 threshold) const {
        if (threshold >= THRESHOLD_ALWAYS) return trials;
        const Words subjects = mixed(subject);
        Words passed = hn::Zero(d);
        for (u64 rest = threshold << 1; rest != 0; ++purpose) {
            const Words drawn = random_words(subjects, hn::Set(d, purpose));
            const Words wanted = hn::Set(d, 0U - static_cast<u32>(rest >> 63));
            passed = hn::Or(passed, hn::AndNot(drawn, hn::And(trials, wanted)));
            trials = hn::AndNot(hn::Xor(drawn, wanted), trials);
            rest <<= 1;
            // Testing only every fourth digit avoids branch mispredictions.
            if (purpose % 4 == 3 && !any(trials)) break;
        }
        return passed;
    }

    void match(Words running, const std::vector<u64>& thresholds) {
        std::size_t count = 0;
        for (u32 move = 0; move < layout_.moves.size(); ++move) {
            Words trials = running;
            for (const u32 plane : layout_.tested[move]) trials = hn::And(trials, planes_[plane].get());
            pending_[move].put(trials);
            live_[count] = move;
            count += static_cast<std::size_t>(any(trials));
        }
        live_count_ = 0;
        for (const u32 move : std::span(live_).first(count)) {
            const auto [rule, subject] = layout_.moves[move];
            const Words trials = draw(pending_[move].get(), subject, RULE_PURPOSE(rule), thresholds[rule]);
            pending_[move].put(trials);
            live_[live_count_] = move;
            live_count_ += static_cast<std::size_t>(any(trials));
        }
    }

    [[nodiscard]] HWY_INLINE Words both_pending(const SlicedLayout::Conflict& conflict) const {
        return hn::And(pending_[conflict.first].get(), pending_[conflict.second].get());
    }

    void drop_self_conflicts() {
        for (const auto& conflict : layout_.self_conflicts) {
            blocked_[conflict.first].add(both_pending(conflict));
            blocked_[conflict.second].add(both_pending(conflict));
        }
        for (const auto& conflict : layout_.self_conflicts) {
            for (const u32 move : {conflict.first, conflict.second}) {
                pending_[move].remove(blocked_[move].get());
                blocked_[move].put(hn::Zero(d));
            }
        }
    }

    const OrderKeys& order_keys_of(u32 rule) {
        OrderKeys& keys = order_keys_[rule];
        if (std::exchange(keys.stamp, stamp_) == stamp_) return keys;
        const Words subjects = mixed(rule);
        for (u32 trial_bit = 0; trial_bit < BITSLICE_TRIALS; ++trial_bit) {
            keys.of_trial[trial_bit].put(random_words(subjects, hn::Set(d, ORDER_PURPOSE(trial_bit))));
        }
        return keys;
    }

    const Plane& first_leads(const SlicedLayout::Conflict& conflict) {
        PairOrder& order = orders_[conflict.rule_pair];
        if (std::exchange(order.stamp, stamp_) == stamp_) return order.first_leads;
        const OrderKeys& first = order_keys_of(layout_.moves[conflict.first].rule);
        const OrderKeys& second = order_keys_of(layout_.moves[conflict.second].rule);
        Words leads = hn::Zero(d);
#pragma GCC unroll 32
        for (u32 trial_bit = 0; trial_bit < BITSLICE_TRIALS; ++trial_bit) {
            const auto earlier = hn::Lt(first.of_trial[trial_bit].get(), second.of_trial[trial_bit].get());
            leads = hn::Or(leads, hn::IfThenElseZero(earlier, hn::Set(d, 1U << trial_bit)));
        }
        order.first_leads.put(leads);
        return order.first_leads;
    }

    /// Resolves conflicts as if the rules were applied in their update order. A move that conflicts with no
    /// earlier one fires, the moves that conflict with it are dropped, and the rest try again.
    void resolve() {
        std::size_t count = 0;
        for (const auto& conflict : layout_.conflicts) {
            active_conflicts_[count].conflict = &conflict;
            count += static_cast<std::size_t>(any(both_pending(conflict)));
        }
        for (ActiveConflict& active : std::span(active_conflicts_).first(count))
            active.first_leads = &first_leads(*active.conflict);

        while (count != 0) {
            const std::span actives = std::span(active_conflicts_).first(count);
            for (const auto [conflict, leads] : actives) {
                blocked_[conflict->first].add(hn::AndNot(leads->get(), both_pending(*conflict)));
                blocked_[conflict->second].add(hn::And(leads->get(), both_pending(*conflict)));
            }
            // A pending move that is not blocked has won. Dropping the moves that lose to it unblocks no
            // other until the next round.
            for (const auto [conflict, leads] : actives) {
                const Words both = both_pending(*conflict);
                pending_[conflict->second].remove(hn::AndNot(blocked_[conflict->first].get(), both));
                pending_[conflict->first].remove(hn::AndNot(blocked_[conflict->second].get(), both));
            }
            count = 0;
            for (const ActiveConflict active : actives) {
                blocked_[active.conflict->first].put(hn::Zero(d));
                blocked_[active.conflict->second].put(hn::Zero(d));
                active_conflicts_[count] = active;
                count += static_cast<std::size_t>(any(both_pending(*active.conflict)));
            }
        }
    }

    void fire_moves(const FiringRecorder& recorder) {
        for (const u32 move : std::span(live_).first(live_count_)) {
            const Words trials = pending_[move].get();
            for (const u32 plane : layout_.cleared[move]) planes_[plane].remove(trials);
            for (const u32 plane : layout_.set[move]) planes_[plane].add(trials);
            const u32 rule = layout_.moves[move].rule;
            recorder.record(pending_[move], static_cast<u32>(compiled_.triggers.size()) + rule,
                            compiled_.writes[rule].is_recorded != 0);
        }
    }

    void convert(Words running) {
        held_.resize(layout_.conversions.size());
        for (std::size_t i = 0; const auto [from, to] : layout_.conversions) {
            held_[i++].put(hn::And(planes_[from].get(), running));
            planes_[from].remove(running);
        }
        for (std::size_t i = 0; i < held_.size(); ++i) planes_[layout_.conversions[i].to].add(held_[i].get());
    }

    void fire_events(Plane& running, const FiringRecorder& recorder) {
        const u64 step = recorder.step;
        held_.resize(compiled_.triggers.size());
        for (u32 event = 0; event < held_.size(); ++event) {
            const Trigger& trigger = compiled_.triggers[event];
            const u32 plane =
                plane_of(compiled_, trigger.watched_slot, static_cast<i8>(trigger.watched_state));
            const bool is_due =
                plane != SlicedLayout::no_plane && step >= trigger.first_step && step <= trigger.last_step;
            const Words seen = is_due ? hn::And(planes_[plane].get(), running.get()) : hn::Zero(d);
            held_[event].put(any(seen) ? draw(seen, event, EVENT_PURPOSE, trigger.threshold) : seen);
        }
        for (u32 event = 0; event < held_.size(); ++event) {
            const Words fired = held_[event].get();
            if (!any(fired)) continue;
            const u32 slot = compiled_.triggers[event].written_slot;
            for (u32 plane = compiled_.states.starts[slot]; plane < compiled_.states.starts[slot + 1];
                 ++plane)
                planes_[plane].remove(fired);
            planes_[plane_of(compiled_, slot, static_cast<i8>(compiled_.triggers[event].written_state))].add(
                fired);
            recorder.record(held_[event], event, true);
            if (compiled_.triggers[event].stops == 0) continue;
            running.remove(fired);
            planes_[plane_of(compiled_, compiled_.stop_slot, STOPPED)].add(fired);
        }
    }

    Plane key_first_;
    Plane key_second_;
    const CompiledCircuit& compiled_;
    const SlicedLayout& layout_;
    Plane* planes_ = nullptr;
    u64 stamp_ = 0;               // tells this step's order keys and pair orders from older ones
    std::vector<Plane> pending_;  // for each move, the trials in which it has not been dropped
    std::vector<Plane> blocked_;  // for each move, the trials in which an earlier one blocks it in this round
    std::vector<u32> live_;
    std::size_t live_count_ = 0;
    std::vector<ActiveConflict> active_conflicts_;
    std::vector<OrderKeys> order_keys_;
    std::vector<PairOrder> orders_;
    std::vector<Plane> held_;
};

class SlicedEngine final : public HostEngine {
public:
    SlicedEngine(CpuDevice& device, const CompiledCircuit& compiled, const Trials& trials)
        : HostEngine(device, compiled, trials),
          layout_(compiled),
          blocks_(position_of(trials.count - 1).block + 1),
          steppers_(device.workers()) {
        std::vector<Plane> in_use(blocks_.size());
        for (u32 trial = 0; trial < trials.count; ++trial) {
            const TrialPosition position = position_of(trial);
            in_use[position.block].words[position.lane] |= position.bit;
        }
        for (std::size_t index = 0; index < blocks_.size(); ++index) {
            Block& block = blocks_[index];
            block.first_bitslice = trials.first / BITSLICE_TRIALS + index * lanes;
            block.planes.resize(compiled.states.items.size());
            for (u32 slot = 0; slot < compiled.initial.size(); ++slot)
                block.planes[plane_of(compiled, slot, compiled.initial[slot])] = in_use[index];
        }
    }

    void restore(std::span<const i8> slots) override {
        for (Block& block : blocks_) std::ranges::fill(block.planes, Plane{});
        for (u32 trial = 0; trial < trials().count; ++trial) {
            const TrialPosition position = position_of(trial);
            for (u32 slot = 0; slot < compiled().initial.size(); ++slot) {
                const u32 plane = plane_of(compiled(), slot, slots[trial * compiled().initial.size() + slot]);
                blocks_[position.block].planes.at(plane).words[position.lane] |= position.bit;
            }
        }
    }

private:
    /// Where a trial's bit is in the planes.
    struct TrialPosition {
        std::size_t block;
        std::size_t lane;
        u32 bit;
    };

    [[nodiscard]] TrialPosition position_of(u32 trial) const {
        const std::size_t offset = trials().first % BITSLICE_TRIALS + trial;
        return {offset / block_trials, offset % block_trials / BITSLICE_TRIALS,
                1U << offset % BITSLICE_TRIALS};
    }

    [[nodiscard]] std::size_t unit_count() const override { return blocks_.size(); }

    void advance_unit(std::size_t unit, const StepRange& range, unsigned worker, Tally& tally) override {
        if (!steppers_[worker]) steppers_[worker] = std::make_unique<Stepper>(compiled(), layout_);
        steppers_[worker]->run(blocks_[unit], trials(), range, tally);
    }

    void read_trial(u32 trial, std::span<i8> slots) const override {
        const TrialPosition position = position_of(trial);
        const Lists<i8>& states = compiled().states;
        for (std::size_t slot = 0; slot < slots.size(); ++slot) {
            i8 state = 0;
            for (u32 plane = states.starts[slot]; plane < states.starts[slot + 1]; ++plane) {
                const bool is_set =
                    (blocks_[position.block].planes[plane].words[position.lane] & position.bit) != 0;
                state = static_cast<i8>(state + states.items[plane] * static_cast<int>(is_set));
            }
            slots[slot] = state;
        }
    }

    SlicedLayout layout_;
    std::vector<Block> blocks_;
    std::vector<std::unique_ptr<Stepper>> steppers_;
};

std::unique_ptr<Engine> make_sliced_here(CpuDevice& device, const CompiledCircuit& compiled,
                                         const Trials& trials) {
    return std::make_unique<SlicedEngine>(device, compiled, trials);
}

std::size_t sliced_width_here() {
    return block_trials;
}

}  // namespace

}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::circuit {

HWY_EXPORT(make_sliced_here);
HWY_EXPORT(sliced_width_here);

std::unique_ptr<Engine> make_sliced_engine(CpuDevice& device, const CompiledCircuit& compiled,
                                           const Trials& trials) {
    return HWY_DYNAMIC_DISPATCH(make_sliced_here)(device, compiled, trials);
}

std::size_t sliced_width() {
    return HWY_DYNAMIC_DISPATCH(sliced_width_here)();
}

}  // namespace triptych::circuit
#endif
