// Edits of rules and events. A probability with a name is one number, wherever it is used.
#pragma once

#include "compute/circuit/model/change.hpp"

namespace triptych::circuit {

/// Rules that follow each other, and are rotations of the first with its probability.
struct RuleGroup {
    std::size_t first = 0;
    std::size_t count = 1;
};

std::vector<RuleGroup> groups_of(const std::vector<Rule>& rules);

/// The smallest multiple of 100 from which four ids are free.
i64 unused_id(const std::vector<Rule>& rules);

/// The edit that replaces the `old` rules by `rules`. Throws InputError if their probability's name is not
/// valid.
Change with_rules(const Circuit& circuit, RuleGroup old, const std::vector<Rule>& rules);
/// The edit that adds what a file holds. A rule replaces one that it restates, and events replace those of
/// their name. Throws InputError for a probability's name that has no value.
Change with_imported(const Circuit& circuit, RuleSet rule_set, std::vector<Event> events);
/// The edit that replaces the event at `index`, or removes it if `event` is empty. Throws InputError if its
/// probability's name or its range of steps is not valid.
Change with_event(const Circuit& circuit, std::size_t index, const std::optional<Event>& event);

}  // namespace triptych::circuit
