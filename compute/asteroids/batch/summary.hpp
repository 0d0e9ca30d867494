// What a batch run reports at its end: its part of summary.json, and its warnings.
#pragma once

#include "compute/asteroids/batch/encounter_log.hpp"
#include "compute/asteroids/batch/tables.hpp"
#include "compute/common/run_context.hpp"
#include "compute/io/json.hpp"

namespace triptych::asteroids {

/// Adds the field's state after the last step to a run's summary.
void add_to_summary(JsonObject& summary, Stepper& stepper, const ConservedTotals& conserved);
/// Adds the counts of approaches and removals, where the scene can have them.
void add_to_summary(JsonObject& summary, const LoggedEncounters& logged, const Scene& scene);

/// Warns if the steps were too long, or had too few rounds, to resolve all collisions in order.
void warn_of_missed_collisions(Stepper& stepper, RunContext& context);

}  // namespace triptych::asteroids
