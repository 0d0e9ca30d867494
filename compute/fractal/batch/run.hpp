// The batch run of a fractal. `World` describes its parts.
#pragma once

#include "compute/run/batch.hpp"

namespace triptych::fractal {

void run(Batch& batch, Device& device);
std::vector<RunOption> run_options();
std::vector<std::string> run_files();

/// `run` for a scene that a formula computes.
void run_formula(Batch& batch, Device& device);

/// Throws Stopped if the context asks to stop, since a fractal has nothing to save.
void report_progress(const Batch& batch, std::string_view stage, double fraction);

inline constexpr RunOption smooth_option{.name = "--smooth", .help = "also write smooth.npy"};
inline constexpr RunOption distances_option{.name = "--distances", .help = "also write distances.npy"};
inline constexpr RunOption exr_option{.name = "--exr",
                                      .help = "also write counts, smooth counts and distances as fractal.exr",
                                      .needs_folder = true};

}  // namespace triptych::fractal
