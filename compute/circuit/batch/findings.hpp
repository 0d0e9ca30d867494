// The tables and plots of a study's first passages, for `triptych run` and the studio alike.
#pragma once

#include "compute/circuit/batch/statistics.hpp"
#include "compute/circuit/sim/study.hpp"
#include "compute/io/result_sink.hpp"
#include "compute/io/svg_plot.hpp"

namespace triptych::circuit {

/// The first-passage times of each event name at each point, indexed by point first.
using StudyPassages = std::vector<std::vector<FirstPassageTimes>>;

struct Findings {
    const Study& study;
    const StudyPassages& passages;
    Trials trials;
    u64 steps = 0;
};

/// The columns of a table that holds all points: the point and the swept values, and then its `own`.
ColumnNames with_point_columns(const Study& study, const ColumnNames& own);
/// Adds the point and its swept values to a new row of such a table.
TableWriter& start_row(TableWriter& table, const Study& study, u32 point);

/// Writes statistics.csv and first_passage.csv.
void write_tables(const Findings& findings, ResultSink& sink);
/// The first-passage curves of one `event` name at every point, or else of every name at the first point.
Plot passage_curves(const Findings& findings, std::optional<std::size_t> event);
/// The names of the files that `write_plots` writes.
std::vector<std::string> plot_names(const Study& study);
void write_plots(const Findings& findings, const std::string& title, ResultSink& sink);

}  // namespace triptych::circuit
