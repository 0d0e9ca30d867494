// Edits and edited circuits as scene keys. The key `edits` lists changes by rising step, each
// `{step, cells, rules, events, stop_at}`, where `cells` is text: x, y, length and state of each stroke.
#pragma once

#include "compute/circuit/model/change.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::circuit {

/// The built-in set `base`.
const std::vector<Rule>& base_rules();

/// A change, with the item of `edits` that describes it. Two are the same edit if they have the same node.
struct CircuitEdit {
    explicit CircuitEdit(Change made);
    CircuitEdit(const Scene& scene, const yaml::SharedNode& item);

    std::shared_ptr<const Change> change;
    yaml::SharedNode node;
};

/// The scene's `edits`. Those at the start that are `known` are not read again.
std::vector<CircuitEdit> edits_of(const Scene& scene, std::span<const CircuitEdit> known = {});
/// How many of the edits have been made once the run is at `step`.
std::size_t edits_by(std::span<const CircuitEdit> edits, u64 step);

/// The scene keys that describe a circuit in full, without naming a file.
std::vector<Edit> keys_of(const Circuit& circuit);
/// `scene` with `circuit` written into it, without its edits, and without sweeps or recorded rules that the
/// circuit no longer has.
Scene scene_with(const Scene& scene, const Circuit& circuit);
/// The scene with its edits applied to its circuit, for a study. Throws InputError if one is made after step
/// 0.
Scene with_edits_made(const Scene& scene);

}  // namespace triptych::circuit
