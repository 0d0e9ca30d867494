// The step of the sparse engine. Each trial keeps the set of sites that match, and a step matches again only
// around what it wrote. A step is a few passes over short arrays. Whether an item stays in an array is
// unpredictable, so the passes store it anyway and add the outcome to the count, instead of branching.
//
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
#include "compute/circuit/engine/cpu/vector_bernoulli-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace triptych::circuit::HWY_NAMESPACE {
// Only sparse_engine.cpp includes this, and the compiler inlines more of what no other file can call.
namespace {

using Matching = SparseLayout::Matching;
using Move = SparseLayout::Move;

/// The index of the lowest set bit. The result for 0 is unspecified.
HWY_INLINE u32 lowest_bit(u64 word) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
    return static_cast<u32>(_tzcnt_u64(word));
#else
    return static_cast<u32>(std::countr_zero(word));
#endif
}

struct SparseTrial {
    std::vector<i8> cells;   ///< the state of each slot
    std::vector<u32> codes;  ///< the neighbourhood code of each site
    /// Each site's flag; padded to a multiple of 64. Unlike a list this stays in order, so
    /// every pass walks forwards in memory.
    std::vector<u8> matching;
};

/// Scratch memory that only grows. Growing keeps the contents.
template <typename Item>
class ScratchArray {
public:
    /// Makes room for `count` items and one more vector of them.
    HWY_INLINE Item* at_least(std::size_t count) {
        if (items_.size() < count + lanes) [[unlikely]]
            items_.resize(2 * count + lanes);
        return items_.data();
    }
    [[nodiscard]] HWY_INLINE Item* data() { return items_.data(); }

private:
    std::vector<Item> items_;
};

/// A match that has survived its draw, and claims the cells that it would write.
struct Claimant {
    u64 claim;  ///< the round above the inverted order key, so that the highest claim wins
    u32 first_slot;
    u32 second_slot;  ///< OUTSIDE if it has no move
    u32 site;
    u32 move;  ///< the index of its Move, or its rule if it has none
};

/// The end of a list of changes to codes.
struct Changes {
    u32* sites;
    u32* flips;
};

/// Steps one trial after another. Each thread has its own, since it holds the scratch memory.
class alignas(64) SparseStepper {
public:
    SparseStepper(const CompiledCircuit& compiled, const SparseLayout& layout)
        : compiled_(compiled), layout_(layout), claims_(compiled.initial.size()) {}

    template <Matching matching>
    void run(SparseTrial& state, const Trials& trials, u32 trial, const StepRange& range, Tally& tally) {
        cells_ = state.cells.data();
        codes_ = state.codes.data();
        matching_ = state.matching;
        draws_.set_thresholds(compiled_.varies_by_trial
                                  ? compiled_.thresholds(range.dynamics, trials.first + trial)
                                  : range.thresholds);
        trial_bit_ = (trials.first + trial) % BITSLICE_TRIALS;
        const u64 bitslice_seed = bitslice_key(trials.seed, (trials.first + trial) / BITSLICE_TRIALS);
        for (u64 step = range.first_step; step < range.end_step && cells_[compiled_.stop_slot] == RUNNING;
             ++step) {
            key_ = step_key(bitslice_seed, step);
            change_count_ = 0;
            draws_.set_step(key_, trial_bit_);
            const std::size_t matches = collect<matching>();
            resolve(claim(draws_.keep_survivors(sites_.data(), rules_.data(), subjects_.data(), matches)),
                    {step, trial, static_cast<u32>(compiled_.triggers.size())}, tally);
            if (compiled_.converts_at(range.dynamics, step)) convert();
            if (!compiled_.triggers.empty()) fire_events(step, trial, tally);
            update_codes<matching>();
        }
    }

private:
    template <Matching matching>
    [[nodiscard]] HWY_INLINE auto matcher() const {
        return [sites = compiled_.sites.data(), cells = cells_, accepts = compiled_.accepts.data(),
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

    /// Lists the site, rule and subject of every match, and returns their number.
    template <Matching matching>
    HWY_NOINLINE std::size_t collect() {
        const auto rules_at = matcher<matching>();
        const SparseLayout::SiteSummary* summaries = layout_.summaries.data();
        const u32* codes = codes_;
        const u8* flags = matching_.data();
        const std::size_t sites = list_matching_sites();
        u32* candidates = sites_.data();
        u32* rules = rules_.at_least(sites);
        u32* subjects = subjects_.at_least(sites);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < sites; ++i) {
            const u32 site = candidates[i];
            subjects[i] = summaries[site].subject;
            rules[i] = flags[site];
        }
        extra_matches_.clear();
        const Words needs_look_up = hn::Set(d, SparseLayout::look_up - 1U);
        for (std::size_t first = 0; first < sites; first += lanes) {
            const Words rule = hn::Sub(hn::LoadU(d, rules + first), hn::Set(d, 1));
            hn::StoreU(rule, d, rules + first);
            if (hn::AllFalse(d, hn::Eq(rule, needs_look_up))) [[likely]]
                continue;
            for (std::size_t i = first; i < std::min(sites, first + lanes); ++i) {
                if (rules[i] != SparseLayout::look_up - 1U) continue;
                const u32 site = candidates[i];
                const u32 matches = rules_at(site, codes[site]);
                const u32 first_rule =
                    BANK_SIZE * (matching == Matching::by_cells ? compiled_.sites[site].bank
                                                                : codes[site] >> SparseLayout::bank_shift);
                rules[i] = first_rule + LOWEST_BIT(matches);
                for (u32 rest = matches & (matches - 1); rest != 0; rest &= rest - 1)
                    extra_matches_.emplace_back(site, first_rule + LOWEST_BIT(rest));
            }
        }
        std::size_t count = sites;
        for (const auto& [site, rule] : extra_matches_) {
            sites_.at_least(count + 1)[count] = site;
            rules_.at_least(count + 1)[count] = rule;
            subjects_.at_least(count + 1)[count] = summaries[site].subject;
            ++count;
        }
        return count;
    }

    /// Whether the match conflicts with a surviving match of the same rule.
    [[nodiscard]] HWY_NOINLINE bool has_self_conflict(const Site& site, u32 rule) const {
        for (const SelfConflict* conflict = &compiled_.self_conflicts[site.self_conflicts];
             conflict->rules != 0; ++conflict) {
            const Site& other = compiled_.sites[conflict->site];
            if ((conflict->rules >> rule % BANK_SIZE & 1) != 0 &&
                (matches_at(&other, cells_, compiled_.accepts.data(), true) >> rule % BANK_SIZE & 1) != 0 &&
                draws_.passes(other.subject, rule)) {
                return true;
            }
        }
        return false;
    }

    /// Turns the survivors into claimants, without those that conflict with a match of their own rule.
    HWY_NOINLINE std::size_t claim(std::size_t count) {
        const u32* survivors = sites_.data();
        const u32* rules = rules_.data();
        u32* order_keys = subjects_.data();
        for (std::size_t i = 0; i < count; i += lanes) {
            const Words mixed =
                mix_subjects(hn::Set(d, key_.first), hn::Set(d, key_.second), hn::LoadU(d, rules + i));
            hn::StoreU(hn::Not(random_words(mixed, hn::Set(d, ORDER_PURPOSE(trial_bit_)))), d,
                       order_keys + i);
        }
        const Tables tables = table_pointers();
        const u64 round = next_round();
        const SparseLayout::SiteSummary* summaries = layout_.summaries.data();

        Claimant* const claimants = claimants_.at_least(count);
        Claimant* next = claimants;
#pragma GCC unroll 2
        for (std::size_t i = 0; i < count; ++i) {
            const u32 site = survivors[i];
            const u32 rule = rules[i];
            const SparseLayout::SiteSummary& summary = summaries[site];
            // The rule's bit goes to the top, and those of later rules fall off.
            const u32 up_to_rule = summary.rules << (~rule % BANK_SIZE);
            if (up_to_rule >> (BANK_SIZE - 1) == 0) [[unlikely]] {
                if (has_self_conflict(tables.sites[site], rule)) continue;
                *next = {round | order_keys[i], OUTSIDE, OUTSIDE, site, rule};
                tables.place_claim(*next++);
                continue;
            }
            const u32 move = summary.before_moves + static_cast<u32>(std::popcount(up_to_rule));
            const Claimant claimant{round | order_keys[i], summary.base_slot + tables.moves[move].slots[0],
                                    summary.base_slot + tables.moves[move].slots[1], site, move};
            *next++ = claimant;
            tables.place_claim(claimant.first_slot, claimant.claim);
            tables.place_claim(claimant.second_slot, claimant.claim);
        }
        return static_cast<std::size_t>(next - claimants);
    }

    /// Resolves conflicts as if the rules were applied in their update order. A match that is the earliest on
    /// all its cells fires, those that overlap it are dropped, and the rest try again. `first_rule` is how
    /// rule 0 would be logged.
    HWY_NOINLINE void resolve(std::size_t count, Firing first_rule, Tally& tally) {
        u64* const totals = tally.totals.data() + first_rule.event;
        const Tables tables = table_pointers();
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
            Changes end = room_for_changes(won * layout_.max_code_changes);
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
                tables.place_claim(claimant);
            }
        }
    }

    /// Starts a round of claims, and returns their top half. Later rounds outrank earlier ones, so claims
    /// need no clearing.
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

        /// Visits the slot and new state of each write of a claimant that has no Move.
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

        HWY_INLINE void place_claim(u32 slot, u64 claim) const {
            claims[slot] = std::max(claims[slot], claim);
        }

        HWY_INLINE void place_claim(const Claimant& claimant) const {
            for_each_slot(claimant, [&](u32 slot) HWY_ATTR { place_claim(slot, claimant.claim); });
        }

        /// Writes the claimant's cells, marks them `taken`, and returns its rule.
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

    HWY_INLINE Tables table_pointers() {
        return {compiled_.sites.data(), compiled_.writes.data(),
                layout_.moves.data(),   compiled_.watchers.starts.data(),
                layout_.watches.data(), layout_.digit_of.data(),
                claims_.data(),         cells_};
    }

    HWY_INLINE Changes room_for_changes(std::size_t count) {
        return {changed_sites_.at_least(change_count_ + count) + change_count_,
                flips_.at_least(change_count_ + count) + change_count_};
    }

    void write(u32 slot, i8 state) {
        if (cells_[slot] == state) return;
        Changes end = room_for_changes(compiled_.watchers[slot].size());
        table_pointers().write(slot, state, end);
        change_count_ += compiled_.watchers[slot].size();
    }

    void convert() {
        for (const u32 slot : compiled_.convertible)
            write(slot, compiled_.converted[static_cast<u8>(cells_[slot])]);
    }

    void fire_events(u64 step, u32 trial, Tally& tally) {
        fired_.clear();
        for (u32 event = 0; event < compiled_.triggers.size(); ++event) {
            if (trigger_fires(compiled_.triggers.data(), event, cells_, key_, trial_bit_, step))
                fired_.push_back(event);
        }
        for (const u32 event : fired_) {
            write(compiled_.triggers[event].written_slot,
                  static_cast<i8>(compiled_.triggers[event].written_state));
            if (compiled_.triggers[event].stops != 0) cells_[compiled_.stop_slot] = STOPPED;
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

    const CompiledCircuit& compiled_;
    const SparseLayout& layout_;
    bool records_ = std::ranges::any_of(compiled_.circuit.rule_set.rules, &Rule::is_recorded);
    i8* cells_ = nullptr;
    u32* codes_ = nullptr;
    std::span<u8> matching_;
    VectorBernoulli draws_;
    StepKey key_{};
    u32 trial_bit_ = 0;
    u32 round_ = 0;

    std::vector<std::pair<u32, u32>> extra_matches_;  // the site and rule of each match but a site's first
    ScratchArray<u32> sites_, rules_, subjects_;      // the list of matches; later passes reuse the memory
    ScratchArray<Claimant> claimants_;
    std::vector<u64> claims_;  // the highest claim on each slot

    ScratchArray<u32> changed_sites_, flips_;
    std::size_t change_count_ = 0;
    std::vector<u32> fired_;
};

}  // namespace
}  // namespace triptych::circuit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
