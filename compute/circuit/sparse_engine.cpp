// Each trial keeps the list of sites that match, and a step looks again only at the sites around what it
// wrote. A step is a few passes over short arrays. Whether an item stays is a coin toss, so the passes store
// it anyway and add the outcome to the count, instead of branching.

#include <cstring>
#include <utility>

#include "compute/circuit/host_engine.hpp"
#include "compute/circuit/vector_stream.hpp"

namespace triptych::circuit {
namespace {

/// Matches, as parallel arrays.
struct Matches {
    std::vector<u32> sites, rules, subjects, words;

    void reserve(std::size_t count) {
        if (sites.size() >= count + vector_padding) return;
        for (auto* column : {&sites, &rules, &subjects, &words}) column->resize(2 * count + vector_padding);
    }
};

/// A surviving match, with its first two written slots at hand. Most rules write no more.
struct Claimant {
    std::array<u32, 2> slots;
    u32 site;
    u32 rule;
    u64 claim;
};

/// One thread's stepping of one trial after another.
class alignas(64) Stepper {
public:
    explicit Stepper(const Netlist& net)
        : net_(net), matches_(net.sites.size()), active_(net.sites.size() + 1), claims_(net.initial.size()) {}

    void run(std::span<i8> cells, std::vector<u32>& active, const Trials& trials, u32 trial,
             const Stretch& stretch, Tally& tally) {
        cells_ = cells.data();
        thresholds_ = stretch.thresholds.data();
        member_ = (trials.first + trial) % TEAM_SIZE;
        const u64 team = team_key(trials.seed, (trials.first + trial) / TEAM_SIZE);
        active_count_ = 0;
        refresh(active);

        for (u64 step = stretch.first_step; step < stretch.end_step; ++step) {
            key_ = step_key(team, step);
            written_count_ = 0;
            resolve(claim(gate(collect())));
            if (net_.converts_at(stretch.dynamics, step)) convert();
            if (!net_.triggers.empty()) fire_events(step, trial, tally);
            refresh(watchers_of_written());
        }

        active.clear();
        for (const u32 site : std::span(active_).first(active_count_)) {
            if (std::exchange(matches_[site], 0) != 0) active.push_back(site);
        }
    }

private:
    /// Lists every match as a candidate, and drops the sites that no longer have one.
    std::size_t collect() {
        candidates_.reserve(active_count_ + BANK_SIZE);
        const Site* sites = net_.sites.data();
        const std::size_t active_count = active_count_;
        std::size_t kept = 0;
        for (std::size_t i = 0; i < active_count; ++i) {
            active_[kept] = active_[i];
            kept += static_cast<std::size_t>(matches_[active_[i]] != 0);
        }
        active_count_ = kept;

        std::size_t count = 0;
        for (std::size_t i = 0; i < kept; ++i) {
            const u32 site = active_[i];
            u32 rules = matches_[site];
            if ((rules & (rules - 1)) != 0) candidates_.reserve(count + kept - i + BANK_SIZE);
            do {
                candidates_.sites[count] = site;
                candidates_.rules[count] = sites[site].bank * BANK_SIZE + LOWEST_BIT(rules);
                candidates_.subjects[count++] = sites[site].subject;
                rules &= rules - 1;
            } while (rules != 0);
        }
        return count;
    }

    /// `gate_passes` for all candidates, one binary digit at a time. Returns the number of survivors.
    std::size_t gate(std::size_t count) {
        survivors_.reserve(count);
        u32* sites = candidates_.sites.data();
        u32* rules = candidates_.rules.data();
        u32* subjects = candidates_.subjects.data();
        u32* words = candidates_.words.data();
        u32* surviving_sites = survivors_.sites.data();
        u32* surviving_rules = survivors_.rules.data();
        const u32 member = member_;
        std::size_t passed = 0;
        for (u32 digit = 0; count != 0; ++digit) {
            draw_gate_words(key_, digit, subjects, rules, count, words);
            std::size_t undecided = 0;
            for (std::size_t i = 0; i < count; ++i) {
                const u32 site = sites[i];
                const u32 rule = rules[i];
                const u64 threshold = thresholds_[rule];
                const u64 rest = threshold << 1 << digit;
                const u64 wanted = rest >> 63;
                const u64 drawn = words[i] >> member & 1;
                surviving_sites[passed] = site;
                surviving_rules[passed] = rule;
                passed += threshold >> 63 | (wanted & ~drawn);
                sites[undecided] = site;
                rules[undecided] = rule;
                subjects[undecided] = subjects[i];
                undecided += (wanted ^ drawn ^ 1) & static_cast<u64>(rest << 1 != 0);
            }
            count = undecided;
        }
        return passed;
    }

    /// Turns the survivors into claimants, without those that clash with a match of their own rule.
    std::size_t claim(std::size_t count) {
        if (claimants_.size() < count) claimants_.resize(2 * count);
        if (winners_.size() < count) winners_.resize(2 * count);
        draw_turns(key_, member_, survivors_.rules.data(), count, survivors_.words.data());
        const u64 round = next_round();
        std::size_t kept = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const u32 index = survivors_.sites[i];
            const u32 rule = survivors_.rules[i];
            const Site& site = net_.sites[index];
            if (site.twins != 0 &&
                clashing_rules(net_.sites.data(), index, 1U << rule % BANK_SIZE, net_.twins.data(),
                               matches_.data(), thresholds_, key_, member_) != 0) {
                continue;
            }
            const Writes& writes = net_.writes[rule];
            const Claimant claimant{{site.slots[writes.neighbours[0]], site.slots[writes.neighbours[1]]},
                                    index,
                                    rule,
                                    round | ~survivors_.words[i]};
            stake(claimant);
            claimants_[kept++] = claimant;
        }
        return kept;
    }

    /// Taking the rules in turn comes to this: a match that has the earliest turn on all its cells fires,
    /// those that share a cell with it are out, and the rest try again.
    void resolve(std::size_t count) {
        while (count != 0) {
            std::size_t won = 0;
            std::size_t lost = 0;
            for (std::size_t i = 0; i < count; ++i) {
                const Claimant claimant = claimants_[i];
                u64 beaten = 0;
                for_each_write(claimant, [&](u32 slot, i8) { beaten |= claims_[slot] ^ claimant.claim; });
                winners_[won] = claimant;
                claimants_[lost] = claimant;
                won += static_cast<std::size_t>(beaten == 0);
                lost += static_cast<std::size_t>(beaten != 0);
            }

            const u64 taken = next_round();
            u32* written = room_to_write(9 * won);
            i8* cells = cells_;
            u64* claims = claims_.data();
            for (const Claimant& winner : std::span(winners_).first(won)) {
                for_each_write(winner, [&](u32 slot, i8 state) {
                    cells[slot] = state;
                    claims[slot] = taken;
                    *written++ = slot;
                });
            }
            written_count_ = static_cast<std::size_t>(written - written_.data());

            count = 0;
            for (std::size_t i = 0; i < lost; ++i) {
                bool is_free = true;
                for_each_write(claimants_[i], [&](u32 slot, i8) { is_free &= claims[slot] != taken; });
                claimants_[count] = claimants_[i];
                count += static_cast<std::size_t>(is_free);
            }
            const u64 round = next_round();
            for (Claimant& claimant : std::span(claimants_).first(count)) {
                claimant.claim = round | static_cast<u32>(claimant.claim);
                stake(claimant);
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

    [[gnu::always_inline]] void stake(const Claimant& claimant) {
        for_each_write(claimant,
                       [&](u32 slot, i8) { claims_[slot] = std::max(claims_[slot], claimant.claim); });
    }

    template <typename Visit>
    [[gnu::always_inline]] void for_each_write(const Claimant& claimant, Visit visit) const {
        const Writes& writes = net_.writes[claimant.rule];
        const u32 count = writes.count;
        if (claimant.slots[0] != OUTSIDE) visit(claimant.slots[0], writes.states[0]);
        if (claimant.slots[1] != OUTSIDE) visit(claimant.slots[1], writes.states[1]);
        for (u32 i = 2; i < count; ++i) {
            const u32 slot = net_.sites[claimant.site].slots[writes.neighbours[i]];
            if (slot != OUTSIDE) visit(slot, writes.states[i]);
        }
    }

    u32* room_to_write(std::size_t count) {
        if (written_.size() < written_count_ + count) written_.resize(2 * (written_count_ + count));
        return written_.data() + written_count_;
    }

    void write(u32 slot, i8 state) {
        if (std::exchange(cells_[slot], state) == state) return;
        *room_to_write(1) = slot;
        ++written_count_;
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
            ++tally.totals[event];
            if (tally.keeps_firings) tally.firings.push_back({step, trial, event});
        }
    }

    std::span<const u32> watchers_of_written() {
        constexpr std::size_t block = Netlist::watcher_padding;
        const u32* starts = net_.watchers.starts.data();
        const u32* watchers = net_.watchers.items.data();
        const std::span written = std::span(written_).first(written_count_);
        const auto make_room = [&](std::size_t needed) {
            if (stale_.size() < needed) stale_.resize(2 * needed);
            return stale_.data();
        };
        u32* stale = make_room(block * written.size());
        std::size_t count = 0;
        for (const u32 slot : written) {
            const u32 length = starts[slot + 1] - starts[slot];
            if (length <= block) {
                std::memcpy(stale + count, watchers + starts[slot], block * sizeof(u32));
            } else {
                stale = make_room(count + length + block * written.size());
                std::copy_n(watchers + starts[slot], length, stale + count);
            }
            count += length;
        }
        return {stale, count};
    }

    /// Matches the `sites` anew. A site that starts to match joins the active ones.
    void refresh(std::span<const u32> sites) {
        net_.tests_corners ? refresh<true>(sites) : refresh<false>(sites);
    }

    template <bool tests_corners>
    void refresh(std::span<const u32> sites) {
        std::size_t count = active_count_;
        for (const u32 site : sites) {
            const u32 rules = matches_at(&net_.sites[site], cells_, net_.accepts.data(), tests_corners);
            const u32 before = std::exchange(matches_[site], rules);
            active_[count] = site;
            count += static_cast<std::size_t>(before == 0) & static_cast<std::size_t>(rules != 0);
        }
        active_count_ = count;
    }

    const Netlist& net_;
    i8* cells_ = nullptr;
    const u64* thresholds_ = nullptr;
    StepKey key_{};
    u32 member_ = 0;

    std::vector<u32> matches_;  // for each site; all 0 between trials
    std::vector<u32> active_;
    std::size_t active_count_ = 0;
    Matches candidates_;
    Matches survivors_;
    std::vector<Claimant> claimants_;
    std::vector<Claimant> winners_;
    std::vector<u64> claims_;  // for each slot
    u32 round_ = 0;
    std::vector<u32> written_;
    std::size_t written_count_ = 0;
    std::vector<u32> stale_;
    std::vector<u32> fired_;
};

class SparseEngine final : public HostEngine {
public:
    SparseEngine(CpuDevice& device, const Netlist& net, const Trials& trials)
        : HostEngine(device, net, trials),
          cells_(trials.count, net.initial),
          active_(trials.count, matching_sites(net.initial)),
          steppers_(device.workers()) {}

    void restore(std::span<const i8> slots) override {
        for (std::size_t trial = 0; trial < cells_.size(); ++trial) {
            std::ranges::copy(slots.subspan(trial * cells_[trial].size(), cells_[trial].size()),
                              cells_[trial].begin());
            active_[trial] = matching_sites(cells_[trial]);
        }
    }

private:
    [[nodiscard]] std::vector<u32> matching_sites(const std::vector<i8>& cells) const {
        std::vector<u32> sites;
        for (u32 site = 0; site < net().sites.size(); ++site) {
            if (matches_at(&net().sites[site], cells.data(), net().accepts.data(), net().tests_corners) != 0)
                sites.push_back(site);
        }
        return sites;
    }

    [[nodiscard]] std::size_t unit_count() const override { return cells_.size(); }

    void advance_unit(std::size_t unit, const Stretch& stretch, unsigned worker, Tally& tally) override {
        if (!steppers_[worker]) steppers_[worker] = std::make_unique<Stepper>(net());
        steppers_[worker]->run(cells_[unit], active_[unit], trials(), static_cast<u32>(unit), stretch, tally);
    }

    void read_trial(u32 trial, std::span<i8> slots) const override {
        std::ranges::copy(cells_[trial], slots.begin());
    }

    std::vector<std::vector<i8>> cells_;
    std::vector<std::vector<u32>> active_;
    std::vector<std::unique_ptr<Stepper>> steppers_;
};

}  // namespace

std::unique_ptr<Engine> make_sparse_engine(CpuDevice& device, const Netlist& net, const Trials& trials) {
    return std::make_unique<SparseEngine>(device, net, trials);
}

}  // namespace triptych::circuit
