#include <fmt/core.h>

#include "compute/circuit/batch/findings.hpp"
#include "compute/io/csv.hpp"

namespace triptych::circuit {
namespace {

std::string share_fields(u64 hits, u64 trials) {
    const Share share(hits, trials);
    return fmt::format("{},{},{}", share.value, share.low, share.high);
}

std::string statistics_fields(const FirstPassageTimes& passages, u64 trials, u64 steps) {
    std::string times = passages.fired == 0 ? "" : fmt::format("{}", passages.mean());
    for (const double share : {0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0})
        times += passages.fired == 0 ? "," : fmt::format(",{}", passages.quantile(share));
    return fmt::format("{},{},{},{},{},{},{},{}", trials, passages.fired, passages.stopped,
                       trials - passages.fired - passages.stopped, share_fields(passages.fired, trials),
                       times, passages.restricted_mean(trials, steps), passages.firings);
}

}  // namespace

std::string header_start(const Study& study) {
    std::string start = "point,";
    for (const Study::Axis& axis : study.axes()) start += csv_field(axis.name) + ",";
    return start;
}

std::string row_start(const Study& study, u32 point) {
    std::string start = fmt::format("{},", point);
    for (std::size_t axis = 0; axis < study.axes().size(); ++axis)
        start += fmt::format("{},", study.value_at(point, axis));
    return start;
}

void write_tables(const Findings& findings, const FilePaths& paths) {
    const Study& study = findings.study;
    const Names names(study.circuit());
    OutputFile statistics(paths("statistics.csv"));
    OutputFile curves(paths("first_passage.csv"));
    statistics.write(header_start(study) +
                     "event,trials,fired,stopped,unfinished,share,share_low,share_high,mean,min,q05,q25,"
                     "median,q75,q95,max,restricted_mean,firings\n");
    curves.write(header_start(study) + "event,step,fired,share,share_low,share_high\n");
    for (u32 point = 0; point < study.points(); ++point) {
        for (std::size_t name = 0; name < names.events; ++name) {
            const FirstPassageTimes& passages = findings.passages[point][name];
            const std::string start = row_start(study, point) + csv_field(names.all[name]);
            statistics.write(fmt::format("{},{}\n", start,
                                         statistics_fields(passages, findings.trials.count, findings.steps)));
            for (u64 fired = 0; const auto& [step, count] : passages.trials_by_step) {
                fired += count;
                curves.write(fmt::format("{},{},{},{}\n", start, step, fired,
                                         share_fields(fired, findings.trials.count)));
            }
        }
    }
    statistics.commit();
    curves.commit();
}

}  // namespace triptych::circuit
