// Writers of cell spaces, rules and events: as PyBCA's files, and as the YAML nodes of a scene.
#pragma once

#include <string>

#include "compute/circuit/model/model.hpp"
#include "compute/io/yaml.hpp"

namespace triptych::circuit {

/// The text of a PyBCA cell space file, in the space's own coordinates. Two corners are listed even if they
/// are vacant, so that the bounding box stays the same.
std::string space_text(const CellSpace& space);

/// The text of a PyBCA rule file. A name of a probability becomes an anchor.
std::string rules_text(const RuleSet& rule_set);
/// A scene's key `space` with the result of `space_node`, whose rows of cells get a line each.
std::string space_block_text(const yaml::Node& space);
/// The text of a PyBCA event file, which has no names for probabilities.
std::string events_text(const std::vector<Event>& events);

using Constants = std::map<std::string, double>;

/// The value of each name of a probability, where it is first used.
Constants constants_of(const RuleSet& rule_set, const std::vector<Event>& events);

// The parts of a circuit as a scene holds them. A probability that `constants` has is written as its name
// alone.
yaml::SharedNode space_node(const CellSpace& space);
yaml::SharedNode rule_node(const Rule& rule, bool with_rotations, const Constants& constants);
yaml::SharedNode conversions_node(const std::vector<Conversion>& conversions);
yaml::SharedNode event_node(const Event& event, const Constants& constants = {});

/// Whether `rules` starts with `prefix`, in all that a file says.
bool starts_with(std::span<const Rule> rules, std::span<const Rule> prefix);

}  // namespace triptych::circuit
