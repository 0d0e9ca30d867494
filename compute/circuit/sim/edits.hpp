// Edits and edited circuits as scene keys. The key `edits` lists changes by rising step, each
// `{step, cells, rules, events, stop_at}`, where `cells` is text: x, y, length and state of each stroke.
#pragma once

#include "compute/circuit/model/change.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::circuit {

/// The built-in set `base`.
const std::vector<Rule>& base_rules();

/// A change, with the item of `edits` that says it. Two are the same edit if they have the same node.
struct CircuitEdit {
    explicit CircuitEdit(Change made);
    CircuitEdit(const Scene& scene, const yaml::SharedNode& item);

    std::shared_ptr<const Change> change;
    yaml::SharedNode node;
};

/// The scene's `edits`. Those at the start that are `known` are not read again.
std::vector<CircuitEdit> edits_of(const Scene& scene, std::span<const CircuitEdit> known = {});
/// How many have been made once the run is at `step`.
std::size_t edits_by(std::span<const CircuitEdit> edits, u64 step);

/// The keys that say a circuit, with no file named.
std::vector<Edit> keys_of(const Circuit& circuit);
/// `scene` with `circuit` written into it, and without edits, or names of what is gone.
Scene scene_with(const Scene& scene, const Circuit& circuit);
/// A scene without edits, for a study. Throws InputError if one is made after step 0.
Scene with_edits_made(const Scene& scene);

}  // namespace triptych::circuit
