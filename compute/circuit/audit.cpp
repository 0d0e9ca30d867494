#include "compute/circuit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace triptych::circuit {
namespace {

bool is_at_bin(const Rule& rule) {
    return std::ranges::count(rule.prev, recycle_bin) != 0;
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

}  // namespace

std::vector<std::string> audit_tokens(const Circuit& circuit) {
    std::vector<std::string> warnings;
    const std::vector<Rule>& rules = circuit.rule_set.rules;
    for (auto rule = rules.begin(); rule != rules.end();) {  // one warning for each file
        const Rule* first = nullptr;
        std::vector<i64> ids;
        for (const auto file = rule->place.file; rule != rules.end() && rule->place.file == file; ++rule) {
            if (is_at_bin(*rule) || keeps_tokens(*rule)) continue;
            if (first == nullptr) first = &*rule;
            ids.push_back(rule->id);
        }
        if (first == nullptr) continue;
        const std::size_t shown = std::min<std::size_t>(ids.size(), 12);
        warnings.push_back(fmt::format(
            "{}: warning: rule{} {}{} can create or destroy tokens away from a recycle bin",
            first->place.text(), ids.size() == 1 ? "" : "s", fmt::join(std::span(ids).first(shown), ", "),
            shown < ids.size() ? fmt::format(" and {} more", ids.size() - shown) : ""));
    }
    for (const Conversion& conversion : circuit.rule_set.conversions) {
        if ((conversion.from == token) == (conversion.to == token)) continue;
        warnings.push_back(fmt::format("{}: warning: converting {} to {} creates or destroys tokens",
                                       conversion.place.text(), conversion.from, conversion.to));
    }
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
