#pragma once

#include "compute/circuit/model.hpp"
#include "compute/common/yaml.hpp"

namespace triptych::circuit {

/// A PyBCA cell space: a list of `{coord: {x, y}, value}`.
CellSpace read_space(const SourceText& source);

/// `{picture: TEXT, origin: [x, y]}`, as a scene holds it.
CellSpace read_space_picture(const yaml::Node& node);

/// Rows of states, from text whose rows end with a newline or `/`. Short rows are not padded.
std::vector<std::vector<i8>> read_picture(const yaml::Node& node, std::string_view what);

/// Adds the rules and conversions of a rule file to `rule_set`.
void read_rules(const yaml::Node& root, RuleSet& rule_set);

/// PyBCA's `events = [...]`. The text is parsed as literals and never executed.
std::vector<Event> read_events(const SourceText& source, const CellSpace& space);

}  // namespace triptych::circuit
