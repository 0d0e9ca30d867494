// The tables and plots of a study's first passages, for `triptych run` and the studio alike.
#pragma once

#include <functional>

#include "compute/circuit/batch/statistics.hpp"
#include "compute/circuit/sim/study.hpp"
#include "compute/io/svg_plot.hpp"

namespace triptych::circuit {

/// For each point, for each event name.
using StudyPassages = std::vector<std::vector<FirstPassageTimes>>;

struct Findings {
    const Study& study;
    const StudyPassages& passages;
    Trials trials;
    u64 steps = 0;
};

/// Gives the path to write a file of that name to.
using FilePaths = std::function<std::filesystem::path(const std::string& name)>;

/// Each row of a table that holds all points starts with its point and the swept values.
std::string header_start(const Study& study);
std::string row_start(const Study& study, u32 point);

/// statistics.csv and first_passage.csv.
void write_tables(const Findings& findings, const FilePaths& paths);
/// Of one event name at every point, or with none of every name at the first point.
Plot passage_curves(const Findings& findings, std::optional<std::size_t> event);
/// Of the files that `write_plots` writes.
std::vector<std::string> plot_names(const Study& study);
void write_plots(const Findings& findings, const std::string& title, const FilePaths& paths);

}  // namespace triptych::circuit
