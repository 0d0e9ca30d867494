// The files with all bodies at one step: CSV, VTK PolyData for ParaView, and extended XYZ for OVITO.
#pragma once

#include "compute/asteroids/sim/stepper.hpp"
#include "compute/io/result_sink.hpp"

namespace triptych::asteroids {

/// A set of formats has a bit for each of these, from the lowest up.
inline constexpr std::array<std::string_view, 3> snapshot_formats{"csv", "vtk", "xyz"};
constexpr u64 csv_snapshots = 1;
constexpr u64 all_snapshots = (1U << snapshot_formats.size()) - 1;

/// The files of a step's snapshot, or without a step the patterns of all.
std::vector<std::string> snapshot_names(u64 formats, std::optional<u64> step = {});
void write_snapshot(ResultSink& sink, u64 formats, Stepper& stepper, const BodyNames& body_names);

}  // namespace triptych::asteroids
