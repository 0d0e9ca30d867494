// A block of trials shares each vector, a bit for each trial and a word for each team, so that matching,
// gating and writing are a few logical operations for hundreds of trials.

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

constexpr std::size_t block_trials = lanes * TEAM_SIZE;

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
    u64 first_team = 0;
};

/// One thread's stepping of one block after another.
class Stepper {
public:
    Stepper(const CompiledCircuit& net, const SlicedLayout& layout)
        : net_(net),
          layout_(layout),
          waiting_(layout.moves.size()),
          blocked_(layout.moves.size()),
          live_(layout.moves.size() + 1),
          contests_(layout.rivals.size() + 1),
          turns_(net.writes.size()),
          orders_(layout.rule_pairs) {}

    void run(Block& block, const Trials& trials, const Stretch& stretch, Tally& tally) {
        planes_ = block.planes.data();
        std::array<u64, lanes> teams{};
        for (std::size_t lane = 0; lane < lanes; ++lane)
            teams[lane] = team_key(trials.seed, block.first_team + lane);
        Plane& running = planes_[plane_of(net_, net_.stop_slot, RUNNING)];
        for (u64 step = stretch.first_step; step < stretch.end_step && any(running.get()); ++step) {
            const Moment now{step, block.first_team * TEAM_SIZE - trials.first, tally};
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const StepKey key = step_key(teams[lane], step);
                key_first_.words[lane] = key.first;
                key_second_.words[lane] = key.second;
            }
            ++stamp_;
            match(running.get(), stretch.thresholds);
            drop_twins();
            resolve();
            fire_moves(now);
            if (net_.converts_at(stretch.dynamics, step)) convert(running.get());
            fire_events(running, now);
        }
    }

private:
    struct Moment {
        u64 step;
        u64 first_trial;  ///< of the block, counted from the engine's; it wraps below 0
        Tally& tally;

        HWY_INLINE void note(const Plane& trials, u32 event, bool is_logged) const {
            u64 count = 0;
            for (const u32 members : trials.words) count += hwy::PopCount(members);
            tally.totals[event] += count;
            for (std::size_t lane = 0; lane < lanes && is_logged && tally.keeps_firings; ++lane) {
                for (u32 rest = trials.words[lane]; rest != 0; rest &= rest - 1)
                    tally.firings.push_back(
                        {step, static_cast<u32>(first_trial + lane * TEAM_SIZE + LOWEST_BIT(rest)), event});
            }
        }
    };

    /// Two rivals that both survived in some trials.
    struct Contest {
        const SlicedLayout::Rivals* rivals = nullptr;
        const Plane* first_leads = nullptr;
    };
    struct Turns {
        std::array<Plane, TEAM_SIZE> of_member;
        u64 stamp = 0;
    };
    struct Order {
        Plane first_leads;
        u64 stamp = 0;
    };

    [[nodiscard]] HWY_INLINE Words mixed(u32 subject) const {
        return mix_subjects(key_first_.get(), key_second_.get(), hn::Set(d, subject));
    }

    /// `gate_passes` for all `trials`.
    [[nodiscard]] HWY_INLINE Words gate(Words trials, u32 subject, u32 purpose, u64 threshold) const {
        if (threshold >= THRESHOLD_ALWAYS) return trials;
        const Words subjects = mixed(subject);
        Words passed = hn::Zero(d);
        for (u64 rest = threshold << 1; rest != 0; ++purpose) {
            const Words drawn = random_words(subjects, hn::Set(d, purpose));
            const Words wanted = hn::Set(d, 0U - static_cast<u32>(rest >> 63));
            passed = hn::Or(passed, hn::AndNot(drawn, hn::And(trials, wanted)));
            trials = hn::AndNot(hn::Xor(drawn, wanted), trials);
            rest <<= 1;
            // Asking less often spares wrong guesses of the branch.
            if (purpose % 4 == 3 && !any(trials)) break;
        }
        return passed;
    }

    void match(Words running, const std::vector<u64>& thresholds) {
        std::size_t count = 0;
        for (u32 move = 0; move < layout_.moves.size(); ++move) {
            Words trials = running;
            for (const u32 plane : layout_.tested[move]) trials = hn::And(trials, planes_[plane].get());
            waiting_[move].put(trials);
            live_[count] = move;
            count += static_cast<std::size_t>(any(trials));
        }
        live_count_ = 0;
        for (const u32 move : std::span(live_).first(count)) {
            const auto [rule, subject] = layout_.moves[move];
            const Words trials = gate(waiting_[move].get(), subject, RULE_PURPOSE(rule), thresholds[rule]);
            waiting_[move].put(trials);
            live_[live_count_] = move;
            live_count_ += static_cast<std::size_t>(any(trials));
        }
    }

    [[nodiscard]] HWY_INLINE Words both_waiting(const SlicedLayout::Rivals& rivals) const {
        return hn::And(waiting_[rivals.first].get(), waiting_[rivals.second].get());
    }

    void drop_twins() {
        for (const auto& twins : layout_.twins) {
            blocked_[twins.first].add(both_waiting(twins));
            blocked_[twins.second].add(both_waiting(twins));
        }
        for (const auto& twins : layout_.twins) {
            for (const u32 move : {twins.first, twins.second}) {
                waiting_[move].remove(blocked_[move].get());
                blocked_[move].put(hn::Zero(d));
            }
        }
    }

    const Turns& turns_of(u32 rule) {
        Turns& turns = turns_[rule];
        if (std::exchange(turns.stamp, stamp_) == stamp_) return turns;
        const Words subjects = mixed(rule);
        for (u32 member = 0; member < TEAM_SIZE; ++member) {
            turns.of_member[member].put(random_words(subjects, hn::Set(d, ORDER_PURPOSE(member))));
        }
        return turns;
    }

    const Plane& first_leads(const SlicedLayout::Rivals& rivals) {
        Order& order = orders_[rivals.rule_pair];
        if (std::exchange(order.stamp, stamp_) == stamp_) return order.first_leads;
        const Turns& first = turns_of(layout_.moves[rivals.first].rule);
        const Turns& second = turns_of(layout_.moves[rivals.second].rule);
        Words leads = hn::Zero(d);
#pragma GCC unroll 32
        for (u32 member = 0; member < TEAM_SIZE; ++member) {
            const auto earlier = hn::Lt(first.of_member[member].get(), second.of_member[member].get());
            leads = hn::Or(leads, hn::IfThenElseZero(earlier, hn::Set(d, 1U << member)));
        }
        order.first_leads.put(leads);
        return order.first_leads;
    }

    /// Taking the rules in turn comes to this: a move with no earlier rival fires, its rivals are out, and
    /// the rest try again.
    void resolve() {
        std::size_t count = 0;
        for (const auto& rivals : layout_.rivals) {
            contests_[count].rivals = &rivals;
            count += static_cast<std::size_t>(any(both_waiting(rivals)));
        }
        for (Contest& contest : std::span(contests_).first(count))
            contest.first_leads = &first_leads(*contest.rivals);

        while (count != 0) {
            const std::span contests = std::span(contests_).first(count);
            for (const auto [rivals, leads] : contests) {
                blocked_[rivals->first].add(hn::AndNot(leads->get(), both_waiting(*rivals)));
                blocked_[rivals->second].add(hn::And(leads->get(), both_waiting(*rivals)));
            }
            // Whoever waits and is not blocked has won. Beating its rivals unblocks nobody until the next
            // round.
            for (const auto [rivals, leads] : contests) {
                const Words both = both_waiting(*rivals);
                waiting_[rivals->second].remove(hn::AndNot(blocked_[rivals->first].get(), both));
                waiting_[rivals->first].remove(hn::AndNot(blocked_[rivals->second].get(), both));
            }
            count = 0;
            for (const Contest contest : contests) {
                blocked_[contest.rivals->first].put(hn::Zero(d));
                blocked_[contest.rivals->second].put(hn::Zero(d));
                contests_[count] = contest;
                count += static_cast<std::size_t>(any(both_waiting(*contest.rivals)));
            }
        }
    }

    void fire_moves(const Moment& now) {
        for (const u32 move : std::span(live_).first(live_count_)) {
            const Words trials = waiting_[move].get();
            for (const u32 plane : layout_.cleared[move]) planes_[plane].remove(trials);
            for (const u32 plane : layout_.set[move]) planes_[plane].add(trials);
            const u32 rule = layout_.moves[move].rule;
            now.note(waiting_[move], static_cast<u32>(net_.triggers.size()) + rule,
                     net_.writes[rule].is_recorded != 0);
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

    void fire_events(Plane& running, const Moment& now) {
        const u64 step = now.step;
        held_.resize(net_.triggers.size());
        for (u32 event = 0; event < held_.size(); ++event) {
            const Trigger& trigger = net_.triggers[event];
            const u32 plane = plane_of(net_, trigger.watched_slot, static_cast<i8>(trigger.watched_state));
            const bool is_due =
                plane != SlicedLayout::no_plane && step >= trigger.first_step && step <= trigger.last_step;
            const Words seen = is_due ? hn::And(planes_[plane].get(), running.get()) : hn::Zero(d);
            held_[event].put(any(seen) ? gate(seen, event, EVENT_PURPOSE, trigger.threshold) : seen);
        }
        for (u32 event = 0; event < held_.size(); ++event) {
            const Words fired = held_[event].get();
            if (!any(fired)) continue;
            const u32 slot = net_.triggers[event].written_slot;
            for (u32 plane = net_.states.starts[slot]; plane < net_.states.starts[slot + 1]; ++plane)
                planes_[plane].remove(fired);
            planes_[plane_of(net_, slot, static_cast<i8>(net_.triggers[event].written_state))].add(fired);
            now.note(held_[event], event, true);
            if (net_.triggers[event].stops == 0) continue;
            running.remove(fired);
            planes_[plane_of(net_, net_.stop_slot, STOPPED)].add(fired);
        }
    }

    Plane key_first_;
    Plane key_second_;
    const CompiledCircuit& net_;
    const SlicedLayout& layout_;
    Plane* planes_ = nullptr;
    u64 stamp_ = 0;               // tells this step's turns and orders from older ones
    std::vector<Plane> waiting_;  // for each move, the trials in which it is still in the running
    std::vector<Plane> blocked_;  // empty between rounds
    std::vector<u32> live_;
    std::size_t live_count_ = 0;
    std::vector<Contest> contests_;
    std::vector<Turns> turns_;
    std::vector<Order> orders_;
    std::vector<Plane> held_;
};

class SlicedEngine final : public HostEngine {
public:
    SlicedEngine(CpuDevice& device, const CompiledCircuit& net, const Trials& trials)
        : HostEngine(device, net, trials),
          layout_(net),
          blocks_(seat_of(trials.count - 1).block + 1),
          steppers_(device.workers()) {
        std::vector<Plane> in_use(blocks_.size());
        for (u32 trial = 0; trial < trials.count; ++trial) {
            const Seat seat = seat_of(trial);
            in_use[seat.block].words[seat.lane] |= seat.bit;
        }
        for (std::size_t index = 0; index < blocks_.size(); ++index) {
            Block& block = blocks_[index];
            block.first_team = trials.first / TEAM_SIZE + index * lanes;
            block.planes.resize(net.states.items.size());
            for (u32 slot = 0; slot < net.initial.size(); ++slot)
                block.planes[plane_of(net, slot, net.initial[slot])] = in_use[index];
        }
    }

    void restore(std::span<const i8> slots) override {
        for (Block& block : blocks_) std::ranges::fill(block.planes, Plane{});
        for (u32 trial = 0; trial < trials().count; ++trial) {
            const Seat seat = seat_of(trial);
            for (u32 slot = 0; slot < net().initial.size(); ++slot) {
                const u32 plane = plane_of(net(), slot, slots[trial * net().initial.size() + slot]);
                blocks_[seat.block].planes.at(plane).words[seat.lane] |= seat.bit;
            }
        }
    }

private:
    struct Seat {
        std::size_t block;
        std::size_t lane;
        u32 bit;
    };

    [[nodiscard]] Seat seat_of(u32 trial) const {
        const std::size_t place = trials().first % TEAM_SIZE + trial;
        return {place / block_trials, place % block_trials / TEAM_SIZE, 1U << place % TEAM_SIZE};
    }

    [[nodiscard]] std::size_t unit_count() const override { return blocks_.size(); }

    void advance_unit(std::size_t unit, const Stretch& stretch, unsigned worker, Tally& tally) override {
        if (!steppers_[worker]) steppers_[worker] = std::make_unique<Stepper>(net(), layout_);
        steppers_[worker]->run(blocks_[unit], trials(), stretch, tally);
    }

    void read_trial(u32 trial, std::span<i8> slots) const override {
        const Seat seat = seat_of(trial);
        const Lists<i8>& states = net().states;
        for (std::size_t slot = 0; slot < slots.size(); ++slot) {
            i8 state = 0;
            for (u32 plane = states.starts[slot]; plane < states.starts[slot + 1]; ++plane) {
                const bool is_set = (blocks_[seat.block].planes[plane].words[seat.lane] & seat.bit) != 0;
                state = static_cast<i8>(state + states.items[plane] * static_cast<int>(is_set));
            }
            slots[slot] = state;
        }
    }

    SlicedLayout layout_;
    std::vector<Block> blocks_;
    std::vector<std::unique_ptr<Stepper>> steppers_;
};

std::unique_ptr<Engine> make_sliced_here(CpuDevice& device, const CompiledCircuit& net,
                                         const Trials& trials) {
    return std::make_unique<SlicedEngine>(device, net, trials);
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

std::unique_ptr<Engine> make_sliced_engine(CpuDevice& device, const CompiledCircuit& net,
                                           const Trials& trials) {
    return HWY_DYNAMIC_DISPATCH(make_sliced_here)(device, net, trials);
}

std::size_t sliced_width() {
    return HWY_DYNAMIC_DISPATCH(sliced_width_here)();
}

}  // namespace triptych::circuit
#endif
