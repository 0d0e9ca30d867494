#pragma once

#include "compute/circuit/engine/compiled_circuit.hpp"
#include "compute/device/device.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::circuit {

/// Reads the scene's cell space, rules and events. A Study gives the probabilities that are only named.
Circuit circuit_of(const Scene& scene);
/// Reads a value of the key `rules`.
RuleSet rules_of(const Scene& scene, const yaml::SharedNode& rules);
/// Marks the events that a value of the key `stop_at` names.
void mark_stops(const yaml::SharedNode& names, std::vector<Event>& events);
/// Of a key that takes one value or a list.
std::vector<yaml::SharedNode> one_or_many(const yaml::SharedNode& node);
/// Of a key that holds a mapping, or none.
std::vector<yaml::Entry> entries_of(const Scene& scene, std::string_view key);
/// Makes the scene of a cell space that is opened by itself.
void open_space(const SourceText& source, Scene& scene);
Trials trials_of(const Scene& scene);
Dynamics dynamics_of(const Scene& scene);

/// The most that any engine keeps on its device for one trial.
inline u64 bytes_per_trial(const CompiledCircuit& net) {
    return 128 + net.initial.size() + sizeof(u32) * net.sites.size();
}

/// Many trials run in turns of this many, which bounds the memory of their states.
u32 trials_per_turn(const CompiledCircuit& net, const DeviceInfo& device);

}  // namespace triptych::circuit
