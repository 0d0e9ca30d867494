#pragma once

#include "app/scene/scene.hpp"
#include "compute/circuit/netlist.hpp"

namespace triptych::circuit {

/// A frame's details.
struct Snapshot {
    std::shared_ptr<const Netlist> net;
    Trials trials;
    u32 shown_trial = 0;
    u32 tokens = 0;
    std::vector<u64> event_totals;  ///< of the first events
};

/// Reads the scene's cell space, rules and events. A Study gives the probabilities that are only named.
Circuit circuit_of(const Scene& scene);
Trials trials_of(const Scene& scene);
Dynamics dynamics_of(const Scene& scene);

/// The most that any engine keeps on its device for one trial.
inline u64 bytes_per_trial(const Netlist& net) {
    return 128 + net.initial.size() + sizeof(u32) * net.sites.size();
}

}  // namespace triptych::circuit
