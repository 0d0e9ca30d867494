// The options that choose what a batch run writes, and the files that follow from them.
#pragma once

#include "compute/asteroids/batch/encounter_log.hpp"
#include "compute/asteroids/batch/snapshots.hpp"
#include "compute/run/run_options.hpp"

namespace triptych::asteroids {

inline constexpr RunOption pairs_option{.name = "--pairs", .help = "also write pairs.csv"};
inline constexpr RunOption collision_log_option{.name = "--collision-log",
                                                .help = "also write collisions.csv"};
inline constexpr RunOption snapshot_option{.name = "--snapshot-every",
                                           .type = RunOption::Type::interval,
                                           .help = "also write the bodies every N steps",
                                           .value_name = "N"};
inline constexpr RunOption snapshot_format_option{
    .name = "--snapshot-format",
    .type = RunOption::Type::choices,
    .help = "write snapshots as csv (the default), vtk for ParaView or xyz for OVITO",
    .value_name = "FORMAT",
    .choices = snapshot_formats};
inline constexpr RunOption totals_option{.name = "--totals-every",
                                         .type = RunOption::Type::interval,
                                         .help = "also write energy and momentum every N steps",
                                         .value_name = "N"};

/// What a run writes as it goes. An interval of 0 is never.
struct PeriodicOutputs {
    u64 snapshot_every = 0;
    u64 totals_every = 0;
    u64 logs_collisions = 0;
    u64 totals_bytes = 0;      ///< the length of totals.csv so far
    u64 collisions_bytes = 0;  ///< the length of collisions.csv so far
    u64 snapshot_formats = csv_snapshots;
    LoggedEncounters encounters{};
    u64 ring_bytes = 0;  ///< the length of ring.csv so far
};

/// The outputs of a run that begins with these options. Throws InputError if they contradict each other.
PeriodicOutputs outputs_of(const RunOptions& options);
/// A resumed run keeps writing the outputs that it began with. Throws InputError if the options ask for
/// others.
void require_same_outputs(const RunOptions& options, const PeriodicOutputs& begun);

/// Patterns for all the files that the run may write.
std::vector<std::string> planned_files(const Scene& scene, const InitialState& initial,
                                       const PeriodicOutputs& outputs, bool writes_pairs);

}  // namespace triptych::asteroids
