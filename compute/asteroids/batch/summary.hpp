// What a batch run reports at its end in summary.json.
#pragma once

#include "compute/asteroids/batch/encounter_log.hpp"
#include "compute/asteroids/batch/tables.hpp"
#include "compute/io/json.hpp"

namespace triptych::asteroids {

/// Adds the field's state after the last step to a run's summary.
void add_to_summary(JsonObject& summary, Stepper& stepper, const ConservedTotals& conserved);
/// Adds the counts of approaches and removals, where the scene can have them.
void add_to_summary(JsonObject& summary, const LoggedEncounters& logged, const Scene& scene);

}  // namespace triptych::asteroids
