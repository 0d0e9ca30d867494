#include "compute/circuit/engine/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "compute/circuit/engine/compiled_circuit.hpp"
#include "compute/circuit/engine/reachability.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {
namespace {

constexpr std::size_t max_listed = 12;

/// `1, 2, 3`, and how many more there are if they are many.
template <typename Item>
std::string listed(const std::vector<Item>& items) {
    const std::size_t shown = std::min(items.size(), max_listed);
    return fmt::format("{}{}", fmt::join(std::span(items).first(shown), ", "),
                       shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "");
}

bool is_at_bin(const Rule& rule) {
    return std::ranges::count(rule.prev, recycle_bin) != 0;
}

/// Whether the rule acts at a circuit element. A bin, a Join and a Fork each have a state of their own, and
/// are meant to change the number of tokens.
bool is_at_element(const Rule& rule) {
    return std::ranges::any_of(rule.prev, [](i8 state) { return state < vacant || state > token; });
}

bool keeps_tokens(const Rule& rule) {
    int gained = 0;
    for (std::size_t at = 0; at < 9; ++at) {
        if (!rule.writes(at)) continue;
        if (!rule.tests(at)) return false;  // there may be a token there
        gained += static_cast<int>(rule.next[at] == token) - static_cast<int>(rule.prev[at] == token);
    }
    return gained == 0;
}

void audit_tokens(const Circuit& circuit, std::vector<std::string>& warnings) {
    const std::vector<Rule>& rules = circuit.rule_set.rules;
    for (auto rule = rules.begin(); rule != rules.end();) {  // one warning for each file
        const Rule* first = nullptr;
        std::vector<i64> ids;
        for (const auto file = rule->place.file; rule != rules.end() && rule->place.file == file; ++rule) {
            if (is_at_element(*rule) || keeps_tokens(*rule)) continue;
            if (first == nullptr) first = &*rule;
            ids.push_back(rule->id);
        }
        if (first == nullptr) continue;
        warnings.push_back(fmt::format("{}: warning: rule{} {} can create or destroy tokens on plain wire",
                                       first->place.text(), ids.size() == 1 ? "" : "s", listed(ids)));
    }
    for (const Conversion& conversion : circuit.rule_set.conversions) {
        if ((conversion.from == token) == (conversion.to == token)) continue;
        warnings.push_back(fmt::format("{}: warning: converting {} to {} creates or destroys tokens",
                                       conversion.place.text(), conversion.from, conversion.to));
    }
}

void audit_repeats(const std::vector<Rule>& rules, std::vector<std::string>& warnings) {
    std::map<std::pair<Pattern, Pattern>, const Rule*> first_with;
    for (const Rule& rule : rules) {
        const auto [first, is_new] = first_with.emplace(std::pair(rule.prev, rule.next), &rule);
        if (is_new || first->second->probability < 1) continue;
        warnings.push_back(
            fmt::format("{0}: warning: rule {1} has the pictures of rule {2}, and adds to it; to replace "
                        "that rule, give it the id {2}",
                        rule.place.text(), rule.id, first->second->id));
        return;
    }
}

void audit_states(const Circuit& circuit, std::vector<std::string>& warnings) {
    std::array<bool, 256> is_mentioned{};
    const auto mention = [&](i8 state) { return std::exchange(is_mentioned[static_cast<u8>(state)], true); };
    mention(vacant);
    for (const Rule& rule : circuit.rule_set.rules) {
        std::ranges::for_each(rule.prev, mention);
        std::ranges::for_each(rule.next, mention);
    }
    for (const Conversion& conversion : circuit.rule_set.conversions) mention(conversion.from);
    for (const Event& event : circuit.events) mention(event.watched_state);
    std::vector<std::string> found;
    for (u32 cell = 0; cell < circuit.space.cells.size(); ++cell) {
        if (mention(circuit.space.cells[cell])) continue;
        const Point point = circuit.space.point_of(cell);
        found.push_back(fmt::format("{} at ({}, {})", circuit.space.cells[cell], point.x, point.y));
    }
    if (found.empty()) return;
    warnings.push_back(fmt::format("{}: warning: no rule mentions the state{} {}; is a rule file missing?",
                                   circuit.place.text(), found.size() == 1 ? "" : "s", listed(found)));
}

void audit_events(const Circuit& circuit, std::vector<std::string>& warnings) {
    if (circuit.events.empty()) return;
    const CompiledCircuit compiled(without_watching_events(circuit));
    const Event* first = nullptr;
    std::vector<std::string> others;
    for (const Event& event : circuit.events) {
        if (compiled.may_hold(circuit.space.index_of(event.watched), event.watched_state)) continue;
        if (first != nullptr) others.push_back(quote(event.name));
        if (first == nullptr) first = &event;
    }
    if (first == nullptr) return;
    warnings.push_back(fmt::format(
        "{}: warning: the event {} can never fire{}, since {}", first->place.text(), quote(first->name),
        others.empty() ? "" : " (nor can " + listed(others) + ")", why_unreached(*first, circuit.space)));
}

}  // namespace

std::string why_unreached(const Event& event, const CellSpace& space) {
    const auto [x, y] = event.watched;
    if (event.watched_state != token)
        return fmt::format("({}, {}) never takes the state {}", x, y, event.watched_state);
    const auto neighbours =
        std::ranges::count_if(std::array<Point, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}},
                              [&](Point side) { return space.at(event.watched + side) != vacant; });
    return fmt::format("no token can reach ({}, {}){}", x, y,
                       neighbours == 1 ? "; none steps onto a wire's last cell, so use the one before" : "");
}

std::vector<std::string> audit(const Circuit& circuit) {
    std::vector<std::string> warnings;
    audit_tokens(circuit, warnings);
    audit_repeats(circuit.rule_set.rules, warnings);
    audit_states(circuit, warnings);
    audit_events(circuit, warnings);
    return warnings;
}

std::string stall_warning(const Circuit& circuit, double global_probability) {
    const auto is_certain_at_bin = [](const Rule& rule) { return is_at_bin(rule) && rule.probability == 1; };
    if (global_probability < 1 || std::ranges::count(circuit.space.cells, recycle_bin) == 0 ||
        std::ranges::none_of(circuit.rule_set.rules, is_certain_at_bin))
        return "";
    return "with global_probability 1, recycle bins give and take tokens in strict turns, and can stay out "
           "of step with the signal at a C-Join for ever, so the circuit may stall; use a lower one, such as "
           "0.5";
}

}  // namespace triptych::circuit
