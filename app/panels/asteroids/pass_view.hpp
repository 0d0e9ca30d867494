// How a close approach or an impact is watched: from when, how slowly and from where.
#pragma once

#include "compute/asteroids/sim/snapshot.hpp"

namespace triptych::asteroids {

/// How long before an encounter the watching begins.
double lead_time(const Encounter& encounter, const Snapshot& snapshot);

/// The camera's flight to an encounter, once the run is at the time when the watching begins.
class PassFlight {
public:
    /// `camera` is where the flight starts.
    PassFlight(const Encounter& encounter, const Snapshot& snapshot, const OrbitCamera& camera);

    /// The edits that select the body, slow time down and make the view move with the planet.
    [[nodiscard]] const std::vector<Edit>& first_edits() const { return first_edits_; }
    /// The edits that put the camera at a fraction of its way.
    [[nodiscard]] std::vector<Edit> camera_at(double fraction) const;

private:
    std::vector<Edit> first_edits_;
    OrbitCamera from_, to_;  // their targets are relative to the planet
};

}  // namespace triptych::asteroids
