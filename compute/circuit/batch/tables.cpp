// The tables of a study's first passages.
#include "compute/circuit/batch/findings.hpp"

namespace triptych::circuit {
namespace {

void add_proportion(TableWriter& table, u64 hits, u64 trials) {
    const Proportion proportion(hits, trials);
    table.add(proportion.value, proportion.low, proportion.high);
}

void add_statistics(TableWriter& table, const FirstPassageTimes& passages, u64 trials, u64 steps) {
    table.add(trials, passages.fired, passages.stopped, trials - passages.fired - passages.stopped);
    add_proportion(table, passages.fired, trials);
    table.add(passages.fired != 0 ? std::optional(passages.mean()) : std::nullopt);
    for (const double fraction : {0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0})
        table.add(passages.fired != 0 ? std::optional(passages.quantile(fraction)) : std::nullopt);
    table.add(passages.restricted_mean(trials, steps), passages.firings);
}

}  // namespace

ColumnNames with_point_columns(const Study& study, const ColumnNames& own) {
    ColumnNames columns{"point"};
    for (const Study::Axis& axis : study.axes()) columns.push_back(axis.name);
    columns.insert(columns.end(), own.begin(), own.end());
    return columns;
}

TableWriter& start_row(TableWriter& table, const Study& study, u32 point) {
    table.add(point);
    for (std::size_t axis = 0; axis < study.axes().size(); ++axis) table.add(study.value_at(point, axis));
    return table;
}

void write_tables(const Findings& findings, ResultSink& sink) {
    const Study& study = findings.study;
    const Names names(study.circuit());
    const std::unique_ptr<TableWriter> statistics =
        sink.table("statistics.csv",
                   with_point_columns(study, {"event", "trials", "fired", "stopped", "unfinished", "share",
                                              "share_low", "share_high", "mean", "min", "q05", "q25",
                                              "median", "q75", "q95", "max", "restricted_mean", "firings"}));
    const std::unique_ptr<TableWriter> curves =
        sink.table("first_passage.csv",
                   with_point_columns(study, {"event", "step", "fired", "share", "share_low", "share_high"}));
    for (u32 point = 0; point < study.points(); ++point) {
        for (std::size_t name = 0; name < names.events; ++name) {
            const FirstPassageTimes& passages = findings.passages[point][name];
            start_row(*statistics, study, point).add(names.all[name]);
            add_statistics(*statistics, passages, findings.trials.count, findings.steps);
            statistics->end_row();
            for (u64 fired = 0; const auto& [step, count] : passages.trials_by_step) {
                fired += count;
                start_row(*curves, study, point).add(names.all[name], step, fired);
                add_proportion(*curves, fired, findings.trials.count);
                curves->end_row();
            }
        }
    }
    statistics->commit();
    curves->commit();
}

}  // namespace triptych::circuit
