#include "compute/circuit/engine/verdicts.hpp"

#include <optional>

#include "compute/circuit/engine/compiled_circuit.hpp"

namespace triptych::circuit {
namespace {

Point offset_in_pattern(std::size_t at) {
    return {static_cast<i32>(at % 3) - 1, static_cast<i32>(at / 3) - 1};
}

class MatchResolver {
public:
    using Match = Verdict::Match;

    explicit MatchResolver(const TrialStep& step) : step_(step) {}

    /// The matches that would write `cell`, and if `with_centred` those that are centred on it.
    [[nodiscard]] std::vector<Match> matches_around(Point cell, bool with_centred) const {
        std::vector<Match> found;
        for (u32 rule = 0; rule < step_.rules.size(); ++rule) {
            for (std::size_t at = 0; at < 9; ++at) {
                const Match match{rule, cell - offset_in_pattern(at)};
                if ((step_.rules[rule].writes(at) || (with_centred && at == 4)) && matches(match))
                    found.push_back(match);
            }
        }
        return found;
    }

    /// Memoised. It recurses only into matches that come earlier in the update order, so it ends.
    Verdict resolve(const Match& match) {
        const std::tuple key(match.rule, match.centre.x, match.centre.y);
        if (!known_.contains(key)) known_[key] = resolve_uncached(match);
        return known_[key];
    }

private:
    Verdict resolve_uncached(const Match& match) {
        std::vector<Match> conflicts;
        bool writes = false;
        for (std::size_t at = 0; at < 9; ++at) {
            const Point cell = match.centre + offset_in_pattern(at);
            if (!step_.rules[match.rule].writes(at) || !step_.cells.contains(cell)) continue;
            writes = true;
            std::ranges::copy(matches_around(cell, false), std::back_inserter(conflicts));
        }
        if (!writes) return {match, Verdict::Outcome::writes_nothing};
        if (!survives(match)) return {match, Verdict::Outcome::loses_draw};
        for (const Match& rival : conflicts) {
            if (rival.rule == match.rule && rival.centre != match.centre && survives(rival))
                return {match, Verdict::Outcome::self_conflict, rival};
        }
        for (const Match& rival : conflicts) {
            if (order_key(key_, trial_bit_, rival.rule) < order_key(key_, trial_bit_, match.rule) &&
                resolve(rival).outcome == Verdict::Outcome::fires)
                return {match, Verdict::Outcome::conflicts_with_earlier, rival};
        }
        return {match};
    }

    [[nodiscard]] bool matches(const Match& match) const {
        const Rule& rule = step_.rules[match.rule];
        for (std::size_t at = 0; at < 9; ++at) {
            if (rule.tests(at) && step_.cells.at(match.centre + offset_in_pattern(at)) != rule.prev[at])
                return false;
        }
        return step_.cells.contains(match.centre);
    }

    [[nodiscard]] bool survives(const Match& match) const {
        const double probability =
            step_.global_probability * step_.rules[match.rule].probability_in(step_.trial);
        return bernoulli(key_, trial_bit_, cell_subject(match.centre.x, match.centre.y),
                         RULE_PURPOSE(match.rule), threshold_of(probability));
    }

    const TrialStep& step_;
    StepKey key_ = step_key(bitslice_key(step_.seed, step_.trial / BITSLICE_TRIALS), step_.step);
    u32 trial_bit_ = static_cast<u32>(step_.trial % BITSLICE_TRIALS);
    std::map<std::tuple<u32, i32, i32>, Verdict> known_;
};

}  // namespace

std::vector<Verdict> verdicts_at(const TrialStep& step, Point cell) {
    std::vector<Verdict> verdicts;
    if (!step.cells.contains(cell)) return verdicts;
    MatchResolver resolver(step);
    for (const Verdict::Match& match : resolver.matches_around(cell, true))
        verdicts.push_back(resolver.resolve(match));
    return verdicts;
}

}  // namespace triptych::circuit
