#include "compute/circuit/sim/editing/rule_edits.hpp"

#include "compute/circuit/io/readers.hpp"
#include "compute/circuit/io/writers.hpp"
#include "compute/circuit/sim/schema.hpp"
#include "compute/common/text.hpp"

namespace triptych::circuit {
namespace {

void check_constant(const std::string& name) {
    const auto is_allowed = [](unsigned char character) {
        return std::isalnum(character) != 0 || character == '_' || character == '-';
    };
    if (!std::ranges::all_of(name, is_allowed) || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
        name[0] == '-')
        throw InputError(
            SourceLocation("the probability's name"),
            quote(name) + " must start with a letter, and have only letters, digits, '_' and '-'");
    if (std::ranges::count(schema().parameters, name, &Parameter::key) != 0)
        throw InputError(SourceLocation("the probability's name"),
                         quote(name) + " is a key of the scene; choose another");
}

/// Gives every rule and event whose probability has that name the value.
void set_named_probability(const Circuit& circuit, const std::string& name, double value, Change& change) {
    if (name.empty()) return;
    if (!constants_of(circuit.rule_set, circuit.events).contains(name)) check_constant(name);
    const auto has_name = [&](const auto& user) { return user.constant == name; };
    const auto set = [&](auto& users) {
        for (auto& user : users) user.probability = has_name(user) ? value : user.probability;
    };
    if (!change.rule_set && std::ranges::any_of(circuit.rule_set.rules, has_name))
        change.rule_set = circuit.rule_set;
    if (!change.events && std::ranges::any_of(circuit.events, has_name)) change.events = circuit.events;
    if (change.rule_set) set(change.rule_set->rules);
    if (change.events) set(*change.events);
}

/// The `old` events but for those whose name an added one has, and then the `added` ones.
std::vector<Event> with_replaced(std::vector<Event> old, std::vector<Event> added) {
    std::map<std::string, bool> stops;
    for (const Event& event : added) stops[event.name] = false;
    for (const Event& event : old) {
        if (stops.contains(event.name)) stops[event.name] |= event.stops;
    }
    std::erase_if(old, [&](const Event& event) { return stops.contains(event.name); });
    for (Event& event : added) {
        event.stops = stops.at(event.name);
        old.push_back(std::move(event));
    }
    return old;
}

}  // namespace

std::vector<RuleGroup> groups_of(const std::vector<Rule>& rules) {
    std::vector<RuleGroup> groups;
    for (std::size_t index = 0; index < rules.size(); ++index) {
        const auto is_same = [&](const Rule& rotation) {
            const Rule& rule = rules[index];
            return rotation.prev == rule.prev && rotation.next == rule.next &&
                   rotation.probability == rule.probability && rotation.constant == rule.constant;
        };
        if (!groups.empty() && groups.back().count < 4 &&
            std::ranges::any_of(rotations_of(rules[groups.back().first]), is_same)) {
            ++groups.back().count;
        } else {
            groups.push_back({index});
        }
    }
    return groups;
}

i64 unused_id(const std::vector<Rule>& rules) {
    i64 id = 100;
    while (std::ranges::any_of(rules, [&](const Rule& rule) { return rule.id >= id && rule.id < id + 4; }))
        id += 100;
    return id;
}

Change with_rules(const Circuit& circuit, RuleGroup old, const std::vector<Rule>& rules) {
    Change change{.rule_set = circuit.rule_set};
    std::vector<Rule>& all = change.rule_set->rules;
    const auto first = all.begin() + static_cast<std::ptrdiff_t>(old.first);
    all.insert(all.erase(first, first + static_cast<std::ptrdiff_t>(old.count)), rules.begin(), rules.end());
    // As when the rules are read again, but that the new ones count wherever they stand.
    for (const Rule& rule : std::exchange(all, {})) add_rule(rule, all);
    for (const Rule& rule : rules) add_rule(rule, all);
    if (!rules.empty()) set_named_probability(circuit, rules[0].constant, rules[0].probability, change);
    return change;
}

Change with_imported(const Circuit& circuit, RuleSet rule_set, std::vector<Event> events) {
    Constants constants = constants_of(circuit.rule_set, circuit.events);
    for (const auto& [name, value] : rule_set.constants) constants[name] = value;
    Constants named_values;
    const auto look_up = [&](auto& user) {
        if (user.probability == unknown_probability) {
            if (!constants.contains(user.constant))
                throw InputError(user.place,
                                 "the probability " + quote(user.constant) +
                                     " is neither a number from 0 to 1 nor a name that this circuit has");
            user.probability = constants.at(user.constant);
        }
        named_values[user.constant] = user.probability;
    };
    std::ranges::for_each(rule_set.rules, look_up);
    std::ranges::for_each(events, look_up);

    Change change;
    if (!rule_set.rules.empty() || !rule_set.conversions.empty()) {
        RuleSet& all = change.rule_set.emplace(circuit.rule_set);
        for (const Rule& rule : rule_set.rules) add_rule(rule, all.rules);
        for (const Conversion& conversion : rule_set.conversions) {
            std::erase_if(all.conversions,
                          [&](const Conversion& old) { return old.from == conversion.from; });
            all.conversions.push_back(conversion);
        }
    }
    if (!events.empty()) change.events = with_replaced(circuit.events, std::move(events));
    for (const auto& [name, value] : named_values) set_named_probability(circuit, name, value, change);
    return change;
}

Change with_event(const Circuit& circuit, std::size_t index, const std::optional<Event>& event) {
    Change change{.events = circuit.events};
    if (!event) {
        change.events->erase(change.events->begin() + static_cast<std::ptrdiff_t>(index));
        return change;
    }
    if (event->last_step >= 0 && event->first_step > event->last_step)
        throw InputError(SourceLocation("event " + quote(event->name)),
                         "its first step must not be after its last");
    change.events->at(index) = *event;
    // A scene says by name which events stop a trial.
    for (Event& other : *change.events) other.stops = other.name == event->name ? event->stops : other.stops;
    set_named_probability(circuit, event->constant, event->probability, change);
    return change;
}

}  // namespace triptych::circuit
