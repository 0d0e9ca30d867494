// Each trial keeps the set of sites that match, and a step looks again only at the sites around what it
// wrote. A step is a few passes over short arrays. Whether an item stays is a coin toss, so the passes store
// it anyway and add the outcome to the count, instead of branching.
// Highway includes this once for each instruction set.
#if defined(TRIPTYCH_SPARSE_STEPPER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_SPARSE_STEPPER_INL
#undef TRIPTYCH_SPARSE_STEPPER_INL
#else
#define TRIPTYCH_SPARSE_STEPPER_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "compute/circuit/engine/cpu/host_engine.hpp"
#include "compute/circuit/engine/cpu/sparse_layout.hpp"
#include "compute/circuit/engine/cpu/vector_gates-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {
// Only sparse_engine.cpp includes this, and the compiler inlines more of what no other file can call.
namespace {

using Matching = SparseLayout::Matching;
using Move = SparseLayout::Move;

/// Anything for 0.
HWY_INLINE u32 lowest_bit(u64 word) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
    return static_cast<u32>(_tzcnt_u64(word));
#else
    return static_cast<u32>(std::countr_zero(word));
#endif
}

struct SparseTrial {
    std::vector<i8> cells;   ///< for each slot
    std::vector<u32> codes;  ///< for each site
    /// Each site's flag; padded to a multiple of 64. Unlike a list this stays in order, so
    /// every pass walks forwards in memory.
    std::vector<u8> matching;
};

/// Scratch memory that only grows. Growing keeps the contents.
template <typename Item>
class Room {
public:
    /// With a vector's worth to spare.
    HWY_INLINE Item* at_least(std::size_t count) {
        if (items_.size() < count + lanes) [[unlikely]]
            items_.resize(2 * count + lanes);
        return items_.data();
    }
    [[nodiscard]] HWY_INLINE Item* data() { return items_.data(); }

private:
    std::vector<Item> items_;
};

/// A surviving match.
struct Claimant {
    u64 claim;
    u32 first_slot;
    u32 second_slot;  ///< OUTSIDE if it has no move
    u32 site;
    u32 move;  ///< or else its rule
};

/// The end of a list of changes to codes.
struct Changes {
    u32* sites;
    u32* flips;
};

/// One thread's stepping of one trial after another.
class alignas(64) SparseStepper {
public:
    SparseStepper(const CompiledCircuit& net, const SparseLayout& layout)
        : net_(net), layout_(layout), claims_(net.initial.size()) {}

    template <Matching matching>
    void run(SparseTrial& state, const Trials& trials, u32 trial, const Stretch& stretch, Tally& tally) {
        cells_ = state.cells.data();
        codes_ = state.codes.data();
        matching_ = state.matching;
        gates_.set_thresholds(net_.varies_by_trial ? net_.thresholds(stretch.dynamics, trials.first + trial)
                                                   : stretch.thresholds);
        member_ = (trials.first + trial) % TEAM_SIZE;
        const u64 team = team_key(trials.seed, (trials.first + trial) / TEAM_SIZE);
        for (u64 step = stretch.first_step; step < stretch.end_step && cells_[net_.stop_slot] == RUNNING;
             ++step) {
            key_ = step_key(team, step);
            change_count_ = 0;
            gates_.set_step(key_, member_);
            const std::size_t matches = collect<matching>();
            resolve(claim(gates_.sift(sites_.data(), rules_.data(), subjects_.data(), matches)),
                    {step, trial, static_cast<u32>(net_.triggers.size())}, tally);
            if (net_.converts_at(stretch.dynamics, step)) convert();
            if (!net_.triggers.empty()) fire_events(step, trial, tally);
            update_codes<matching>();
        }
    }

private:
    template <Matching matching>
    [[nodiscard]] HWY_INLINE auto matcher() const {
        return [sites = net_.sites.data(), cells = cells_, accepts = net_.accepts.data(),
                cross_rules = layout_.cross_rules.data(),
                corner_rules = layout_.corner_rules.data()](u32 site, u32 code) HWY_ATTR {
            if (matching == Matching::by_cells) return matches_at(&sites[site], cells, accepts, true);
            const u32 rules = cross_rules[code >> SparseLayout::cross_shift];
            return matching == Matching::by_cross
                       ? rules
                       : rules & corner_rules[code >> SparseLayout::bank_shift << 12 | (code & 0xFFF)];
        };
    }

    HWY_INLINE std::size_t list_matching_sites() {
        std::size_t count = 0;
        constexpr hn::CappedTag<u8, 64> bytes;
        const std::span flags = matching_;
        u32* const sites = sites_.at_least(flags.size() + 8);
        for (u32 first = 0; first < flags.size(); first += 64) {
            u64 word = 0;
            for (std::size_t i = 0; i < 64; i += hn::MaxLanes(bytes)) {
                std::array<u8, 8> bits{};
                hn::StoreMaskBits(bytes, hn::Ne(hn::LoadU(bytes, &flags[first + i]), hn::Zero(bytes)),
                                  bits.data());
                word |= std::bit_cast<u64>(bits) << i;
            }
            u32* next = sites + count;
            count += static_cast<std::size_t>(std::popcount(word));
            for (; word != 0; next += 8) {
#pragma GCC unroll 8
                for (int i = 0; i < 8; ++i, word &= word - 1) next[i] = first + lowest_bit(word);
            }
        }
        return count;
    }

    /// Makes a candidate of every match.
    template <Matching matching>
    HWY_NOINLINE std::size_t collect() {
        const auto rules_at = matcher<matching>();
        const SparseLayout::Brief* briefs = layout_.briefs.data();
        const u32* codes = codes_;
        const u8* flags = matching_.data();
        const std::size_t sites = list_matching_sites();
        u32* candidates = sites_.data();
        u32* rules = rules_.at_least(sites);
        u32* subjects = subjects_.at_least(sites);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < sites; ++i) {
            const u32 site = candidates[i];
            subjects[i] = briefs[site].subject;
            rules[i] = flags[site];
        }
        further_.clear();
        const Words open = hn::Set(d, SparseLayout::look_up - 1U);
        for (std::size_t first = 0; first < sites; first += lanes) {
            const Words rule = hn::Sub(hn::LoadU(d, rules + first), hn::Set(d, 1));
            hn::StoreU(rule, d, rules + first);
            if (hn::AllFalse(d, hn::Eq(rule, open))) [[likely]]
                continue;
            for (std::size_t i = first; i < std::min(sites, first + lanes); ++i) {
                if (rules[i] != SparseLayout::look_up - 1U) continue;
                const u32 site = candidates[i];
                const u32 matches = rules_at(site, codes[site]);
                const u32 first_rule =
                    BANK_SIZE * (matching == Matching::by_cells ? net_.sites[site].bank
                                                                : codes[site] >> SparseLayout::bank_shift);
                rules[i] = first_rule + LOWEST_BIT(matches);
                for (u32 rest = matches & (matches - 1); rest != 0; rest &= rest - 1)
                    further_.emplace_back(site, first_rule + LOWEST_BIT(rest));
            }
        }
        std::size_t count = sites;
        for (const auto& [site, rule] : further_) {
            sites_.at_least(count + 1)[count] = site;
            rules_.at_least(count + 1)[count] = rule;
            subjects_.at_least(count + 1)[count] = briefs[site].subject;
            ++count;
        }
        return count;
    }

    /// Whether a surviving match of the same rule gets in the way.
    [[nodiscard]] HWY_NOINLINE bool clashes(const Site& site, u32 rule) const {
        for (const Twin* twin = &net_.twins[site.twins]; twin->rules != 0; ++twin) {
            const Site& other = net_.sites[twin->site];
            if ((twin->rules >> rule % BANK_SIZE & 1) != 0 &&
                (matches_at(&other, cells_, net_.accepts.data(), true) >> rule % BANK_SIZE & 1) != 0 &&
                gates_.passes(other.subject, rule)) {
                return true;
            }
        }
        return false;
    }

    /// Turns the survivors into claimants, without those that clash with a match of their own rule.
    HWY_NOINLINE std::size_t claim(std::size_t count) {
        const u32* survivors = sites_.data();
        const u32* rules = rules_.data();
        u32* turns = subjects_.data();
        for (std::size_t i = 0; i < count; i += lanes) {
            const Words mixed =
                mix_subjects(hn::Set(d, key_.first), hn::Set(d, key_.second), hn::LoadU(d, rules + i));
            hn::StoreU(hn::Not(random_words(mixed, hn::Set(d, ORDER_PURPOSE(member_)))), d, turns + i);
        }
        const Tables tables = tables_at_hand();
        const u64 round = next_round();
        const SparseLayout::Brief* briefs = layout_.briefs.data();

        Claimant* const claimants = claimants_.at_least(count);
        Claimant* next = claimants;
#pragma GCC unroll 2
        for (std::size_t i = 0; i < count; ++i) {
            const u32 site = survivors[i];
            const u32 rule = rules[i];
            const SparseLayout::Brief& brief = briefs[site];
            // The rule's bit goes to the top, and those of later rules fall off.
            const u32 up_to_rule = brief.rules << (~rule % BANK_SIZE);
            if (up_to_rule >> (BANK_SIZE - 1) == 0) [[unlikely]] {
                if (clashes(tables.sites[site], rule)) continue;
                *next = {round | turns[i], OUTSIDE, OUTSIDE, site, rule};
                tables.stake(*next++);
                continue;
            }
            const u32 move = brief.before_moves + static_cast<u32>(std::popcount(up_to_rule));
            const Claimant claimant{round | turns[i], brief.base_slot + tables.moves[move].slots[0],
                                    brief.base_slot + tables.moves[move].slots[1], site, move};
            *next++ = claimant;
            tables.stake(claimant.first_slot, claimant.claim);
            tables.stake(claimant.second_slot, claimant.claim);
        }
        return static_cast<std::size_t>(next - claimants);
    }

    /// Taking the rules in turn comes to this: a match that has the earliest turn on all its cells fires,
    /// those that share a cell with it are out, and the rest try again. `first_rule` is how rule 0 would be
    /// logged.
    HWY_NOINLINE void resolve(std::size_t count, Firing first_rule, Tally& tally) {
        u64* const totals = tally.totals.data() + first_rule.event;
        const Tables tables = tables_at_hand();
        Claimant* claimants = claimants_.data();
        u32* winners = sites_.data();
        u32* losers = rules_.data();
        while (count != 0) {
            std::size_t won = 0;
            for (u32 i = 0; i < count; ++i) {
                u64 beaten = 0;
                tables.for_each_slot(claimants[i], [&](u32 slot) HWY_ATTR {
                    beaten |= tables.claims[slot] ^ claimants[i].claim;
                });
                winners[won] = i;
                losers[i - won] = i;
                won += static_cast<std::size_t>(beaten == 0);
            }
            const u64 taken = next_round();
            Changes end = room_for_changes(won * layout_.most_changes);
            for (const u32 i : std::span(winners, won)) ++totals[tables.fire(claimants[i], taken, end)];
            change_count_ = static_cast<std::size_t>(end.sites - changed_sites_.data());
            for (const u32 i : std::span(winners, records_ && tally.keeps_firings ? won : 0)) {
                const u32 rule = claimants[i].second_slot != OUTSIDE ? tables.moves[claimants[i].move].rule
                                                                     : claimants[i].move;
                if (tables.writes[rule].is_recorded != 0)
                    tally.firings.push_back({first_rule.step, first_rule.trial, first_rule.event + rule});
            }
            for (const u32 i : std::span(losers, std::exchange(count, 0) - won)) {
                bool is_free = true;
                tables.for_each_slot(claimants[i],
                                     [&](u32 slot) HWY_ATTR { is_free &= tables.claims[slot] != taken; });
                claimants[count] = claimants[i];
                count += static_cast<std::size_t>(is_free);
            }
            const u64 round = next_round();
            for (Claimant& claimant : std::span(claimants, count)) {
                claimant.claim = round | static_cast<u32>(claimant.claim);
                tables.stake(claimant);
            }
        }
    }

    /// The top half of a claim. Later rounds outrank earlier ones, so claims need no clearing.
    u64 next_round() {
        if (++round_ == 0) {
            std::ranges::fill(claims_, 0);
            round_ = 1;
        }
        return u64{round_} << 32;
    }

    /// Pointers that a pass copies, because after each write of a cell the compiler would load members again.
    struct Tables {
        const Site* sites;
        const Writes* writes;
        const Move* moves;
        const u32* watch_starts;
        const SparseLayout::Watch* watches;
        const u8* digit_of;
        u64* claims;
        i8* cells;

        /// Of a claimant without a move.
        template <typename Visit>
        HWY_INLINE void for_each_write(const Claimant& claimant, Visit visit) const {
            const Writes& of_rule = writes[claimant.move];
            for (u32 i = 0; i < of_rule.count; ++i) {
                const u32 slot = sites[claimant.site].slots[of_rule.neighbours[i]];
                if (slot != OUTSIDE) visit(slot, of_rule.states[i]);
            }
        }

        template <typename Visit>
        HWY_INLINE void for_each_slot(const Claimant& claimant, Visit visit) const {
            if (const u32 second_slot = claimant.second_slot; second_slot != OUTSIDE) [[likely]] {
                visit(claimant.first_slot);
                visit(second_slot);
            } else {
                for_each_write(claimant, [&](u32 slot, i8) HWY_ATTR { visit(slot); });
            }
        }

        HWY_INLINE void stake(u32 slot, u64 claim) const { claims[slot] = std::max(claims[slot], claim); }

        HWY_INLINE void stake(const Claimant& claimant) const {
            for_each_slot(claimant, [&](u32 slot) HWY_ATTR { stake(slot, claimant.claim); });
        }

        /// Returns the rule.
        HWY_INLINE u32 fire(const Claimant claimant, u64 taken, Changes& end) const {
            if (claimant.second_slot == OUTSIDE) [[unlikely]] {
                for_each_write(claimant, [&](u32 slot, i8 state) HWY_ATTR {
                    claims[slot] = taken;
                    write(slot, state, end);
                });
                return claimant.move;
            }
            const Move& move = moves[claimant.move];
            constexpr hn::CappedTag<i32, Move::max_changes> block;
            constexpr hn::Rebind<std::int16_t, decltype(block)> halves;
            for (std::size_t i = 0; i < Move::max_changes; i += hn::MaxLanes(block)) {
                const auto offsets = hn::PromoteTo(block, hn::LoadU(halves, &move.sites[i]));
                hn::StoreU(hn::Add(offsets, hn::Set(block, static_cast<i32>(claimant.site))), block,
                           reinterpret_cast<i32*>(end.sites + i));
                hn::StoreU(hn::LoadU(block, reinterpret_cast<const i32*>(&move.flips[i])), block,
                           reinterpret_cast<i32*>(end.flips + i));
            }
            end = {end.sites + move.changes, end.flips + move.changes};
            claims[claimant.first_slot] = claims[claimant.second_slot] = taken;
            cells[claimant.first_slot] = move.states[0];
            cells[claimant.second_slot] = move.states[1];
            return move.rule;
        }

        HWY_INLINE void write(u32 slot, i8 state, Changes& end) const {
            const u32 flip = digit_of[static_cast<u8>(std::exchange(cells[slot], state))] ^
                             digit_of[static_cast<u8>(state)];
            for (const SparseLayout::Watch watch :
                 std::span(watches + watch_starts[slot], watches + watch_starts[slot + 1])) {
                *end.sites++ = watch.site;
                *end.flips++ = flip << watch.shift;
            }
        }
    };

    HWY_INLINE Tables tables_at_hand() {
        return {net_.sites.data(),      net_.writes.data(),
                layout_.moves.data(),   net_.watchers.starts.data(),
                layout_.watches.data(), layout_.digit_of.data(),
                claims_.data(),         cells_};
    }

    HWY_INLINE Changes room_for_changes(std::size_t count) {
        return {changed_sites_.at_least(change_count_ + count) + change_count_,
                flips_.at_least(change_count_ + count) + change_count_};
    }

    void write(u32 slot, i8 state) {
        if (cells_[slot] == state) return;
        Changes end = room_for_changes(net_.watchers[slot].size());
        tables_at_hand().write(slot, state, end);
        change_count_ += net_.watchers[slot].size();
    }

    void convert() {
        for (const u32 slot : net_.convertible) write(slot, net_.converted[static_cast<u8>(cells_[slot])]);
    }

    void fire_events(u64 step, u32 trial, Tally& tally) {
        fired_.clear();
        for (u32 event = 0; event < net_.triggers.size(); ++event) {
            if (trigger_fires(net_.triggers.data(), event, cells_, key_, member_, step))
                fired_.push_back(event);
        }
        for (const u32 event : fired_) {
            write(net_.triggers[event].written_slot, static_cast<i8>(net_.triggers[event].written_state));
            if (net_.triggers[event].stops != 0) cells_[net_.stop_slot] = STOPPED;
            ++tally.totals[event];
            if (tally.keeps_firings) tally.firings.push_back({step, trial, event});
        }
    }

    template <Matching matching>
    HWY_NOINLINE void update_codes() {
        const auto rules_at = matcher<matching>();
        u32* codes = codes_;
        u8* flags = matching_.data();
        const u8* cross_flags = layout_.cross_flags.data();
        const u32* sites = changed_sites_.data();
        const u32* flips = flips_.data();
        const std::size_t count = change_count_;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const u32 site = sites[i];
            const u32 code = codes[site] ^= flips[i];
            flags[site] = matching == Matching::by_cross
                              ? cross_flags[code >> SparseLayout::cross_shift]
                              : (rules_at(site, code) != 0 ? SparseLayout::look_up : 0);
        }
    }

    const CompiledCircuit& net_;
    const SparseLayout& layout_;
    bool records_ = std::ranges::any_of(net_.circuit.rule_set.rules, &Rule::is_recorded);
    i8* cells_ = nullptr;
    u32* codes_ = nullptr;
    std::span<u8> matching_;
    VectorGates gates_;
    StepKey key_{};
    u32 member_ = 0;
    u32 round_ = 0;

    std::vector<std::pair<u32, u32>> further_;  // the site and rule of each match but a site's first
    Room<u32> sites_, rules_, subjects_;        // of the candidates; later passes use the room again
    Room<Claimant> claimants_;
    std::vector<u64> claims_;  // for each slot

    Room<u32> changed_sites_, flips_;
    std::size_t change_count_ = 0;
    std::vector<u32> fired_;
};

}  // namespace
}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
