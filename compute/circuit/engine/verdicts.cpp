#include "compute/circuit/engine/verdicts.hpp"

#include <optional>

#include "compute/circuit/engine/compiled_circuit.hpp"

namespace triptych::circuit {
namespace {

Point offset_in_pattern(std::size_t at) {
    return {static_cast<i32>(at % 3) - 1, static_cast<i32>(at / 3) - 1};
}

class Judge {
public:
    using Match = Verdict::Match;

    explicit Judge(const Moment& moment) : moment_(moment) {}

    /// The matches that would write `cell`, and if `with_centred` those that are centred on it.
    [[nodiscard]] std::vector<Match> matches_around(Point cell, bool with_centred) const {
        std::vector<Match> found;
        for (u32 rule = 0; rule < moment_.rules.size(); ++rule) {
            for (std::size_t at = 0; at < 9; ++at) {
                const Match match{rule, cell - offset_in_pattern(at)};
                if ((moment_.rules[rule].writes(at) || (with_centred && at == 4)) && holds(match))
                    found.push_back(match);
            }
        }
        return found;
    }

    /// Rivals are judged only if their turn is earlier, so this ends.
    Verdict judge(const Match& match) {
        const std::tuple key(match.rule, match.centre.x, match.centre.y);
        if (!known_.contains(key)) known_[key] = judge_afresh(match);
        return known_[key];
    }

private:
    Verdict judge_afresh(const Match& match) {
        std::vector<Match> rivals;
        bool writes = false;
        for (std::size_t at = 0; at < 9; ++at) {
            const Point cell = match.centre + offset_in_pattern(at);
            if (!moment_.rules[match.rule].writes(at) || !moment_.cells.contains(cell)) continue;
            writes = true;
            std::ranges::copy(matches_around(cell, false), std::back_inserter(rivals));
        }
        if (!writes) return {match, Verdict::Fate::writes_nothing};
        if (!survives(match)) return {match, Verdict::Fate::fails_gate};
        for (const Match& rival : rivals) {
            if (rival.rule == match.rule && rival.centre != match.centre && survives(rival))
                return {match, Verdict::Fate::clashes, rival};
        }
        for (const Match& rival : rivals) {
            if (turn_of(key_, member_, rival.rule) < turn_of(key_, member_, match.rule) &&
                judge(rival).fate == Verdict::Fate::fires)
                return {match, Verdict::Fate::comes_late, rival};
        }
        return {match};
    }

    [[nodiscard]] bool holds(const Match& match) const {
        const Rule& rule = moment_.rules[match.rule];
        for (std::size_t at = 0; at < 9; ++at) {
            if (rule.tests(at) && moment_.cells.at(match.centre + offset_in_pattern(at)) != rule.prev[at])
                return false;
        }
        return moment_.cells.contains(match.centre);
    }

    [[nodiscard]] bool survives(const Match& match) const {
        const double chance =
            moment_.global_probability * moment_.rules[match.rule].probability_in(moment_.trial);
        return gate_passes(key_, member_, cell_subject(match.centre.x, match.centre.y),
                           RULE_PURPOSE(match.rule), threshold_of(chance));
    }

    const Moment& moment_;
    StepKey key_ = step_key(team_key(moment_.seed, moment_.trial / TEAM_SIZE), moment_.step);
    u32 member_ = static_cast<u32>(moment_.trial % TEAM_SIZE);
    std::map<std::tuple<u32, i32, i32>, Verdict> known_;
};

}  // namespace

std::vector<Verdict> verdicts_at(const Moment& moment, Point cell) {
    std::vector<Verdict> verdicts;
    if (!moment.cells.contains(cell)) return verdicts;
    Judge judge(moment);
    for (const Verdict::Match& match : judge.matches_around(cell, true))
        verdicts.push_back(judge.judge(match));
    return verdicts;
}

}  // namespace triptych::circuit
