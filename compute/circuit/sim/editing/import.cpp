#include "compute/circuit/sim/editing/import.hpp"

#include "compute/circuit/io/readers.hpp"
#include "compute/circuit/sim/editing/rule_edits.hpp"
#include "compute/common/file_type.hpp"

namespace triptych::circuit {
namespace {

/// Parses a YAML file of rules or events. Returns null for a scene or a cell space.
yaml::SharedNode parse_rules_or_events(const SourceText& source) {
    bool has_cells = false;
    yaml::stream_list(source, [&](const yaml::Node& first_item) {
        has_cells = first_item.find("coord") != nullptr;
        return false;
    });
    if (has_cells) return nullptr;
    const yaml::SharedNode root = yaml::parse(source);
    if (root->items.size() > max_events)
        throw InputError(root->items[max_events]->place, "more items than a rule or event file can have");
    return root->find("kind") != nullptr ? nullptr : root;
}

bool holds_events(const yaml::Node& root) {
    return root.find("events") != nullptr ||
           (!root.items.empty() && (root.items[0]->is_list() || root.items[0]->find("cell") != nullptr));
}

}  // namespace

std::optional<Import> import_file(const Circuit& circuit, const SourceText& source) {
    RuleSet rule_set;
    std::vector<Event> events;
    const bool is_python = file_type_of(*source.place.file) == ".py";
    const yaml::SharedNode root = is_python ? nullptr : parse_rules_or_events(source);
    if (!is_python && !root) return std::nullopt;
    if (is_python || holds_events(*root)) {
        events = is_python ? read_events(source, circuit.space) : read_event_file(*root, circuit.space);
    } else {
        read_rules(*root, rule_set);
    }
    if (rule_set.rules.empty() && rule_set.conversions.empty() && events.empty())
        throw InputError(source.place, "the file holds no rules and no events");
    return Import{with_imported(circuit, rule_set, events), rule_set.rules.size(), events.size()};
}

}  // namespace triptych::circuit
