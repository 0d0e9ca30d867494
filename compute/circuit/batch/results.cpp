#include "compute/circuit/batch/results.hpp"

#include <fmt/format.h>

#include "app/cli/interrupt.hpp"
#include "app/cli/progress.hpp"
#include "compute/circuit/io/writers.hpp"
#include "compute/circuit/sim/settings.hpp"
#include "compute/io/csv.hpp"
#include "compute/io/npy.hpp"

namespace triptych::circuit {
namespace {

/// Writes events.csv and rule_events.csv, and gathers the statistics on the way.
std::vector<FirstPassageTimes> write_firings(const FinishedPoint& point) {
    const Names& names = point.names;
    std::vector<std::string> fields(names.all.size());
    std::ranges::transform(names.all, fields.begin(), csv_field);
    OutputFile events(point.file("events.csv"));
    std::optional<OutputFile> rules;
    events.write("trial,event,step\n");
    if (names.all.size() > names.events)
        rules.emplace(point.file("rule_events.csv")).write("trial,event,step\n");

    std::vector<FirstPassageTimes> passages(names.events);
    fmt::memory_buffer row;
    point.history.for_each_trial([&](u32 trial, std::span<const Firing> firings) {
        add_trial(passages, point.circuit, names, trial, point.trials.count, firings);
        for (const Firing& firing : firings) {
            const u32 name = names.of_firing.at(firing.event);
            row.clear();
            fmt::format_to(fmt::appender(row), "{},{},{}\n", point.trials.first + trial, fields.at(name),
                           firing.step);
            (name < names.events ? events : *rules).write(std::string_view(row.data(), row.size()));
        }
    });
    events.commit();
    if (rules) rules->commit();
    return passages;
}

void write_states(const FinishedPoint& point, const CompiledCircuit& net, const Checkpoint& checkpoint,
                  const Listing& states) {
    CellSpace space = point.circuit.space;
    const auto slots_of = [&](u32 first, u32 end) {
        return checkpoint.load_states(net, {point.point, first, end, 0, point.scene.integer("steps")},
                                      states);
    };
    for (const u64 number : point.output.wants.final_spaces) {
        const auto trial = static_cast<u32>(number - point.trials.first);
        net.expand(slots_of(trial, trial + 1), space.cells);
        write_file(point.file(fmt::format("space-trial-{}.yaml", number)), space_text(space));
    }
    if (!point.output.wants.final_states) return;
    OutputFile file(point.file("states.npy"));
    file.write(npy_header("|i1", {point.trials.count, space.height, space.width}));
    const auto at_once = static_cast<u32>(1 + (std::size_t{16} << 20) / net.initial.size());
    for (u32 first = 0; first < point.trials.count; first += at_once) {
        const std::vector<i8> slots = slots_of(first, std::min(first + at_once, point.trials.count));
        for (std::size_t at = 0; at < slots.size(); at += net.initial.size()) {
            net.expand(std::span(slots).subspan(at), space.cells);
            file.write(std::as_bytes(std::span(space.cells)));
        }
    }
    file.commit();
}

/// Those that are the same in every trial.
std::map<std::string, double> constants_in(const Circuit& circuit) {
    std::map<std::string, double> constants;
    for (const Rule& rule : circuit.rule_set.rules) {
        if (rule.per_trial == 0) constants[rule.constant] = rule.probability_in(0);
    }
    for (const Event& event : circuit.events) constants[event.constant] = event.probability;
    constants.erase("");
    return constants;
}

void add_rule_firings(OutputFile& table, const FinishedPoint& point) {
    for (std::size_t index = 0; const Rule& rule : point.circuit.rule_set.rules) {
        table.write(fmt::format("{}{},{},{},{}\n", row_start(point.study, point.point), index, rule.id,
                                rule.per_trial == 0 ? fmt::format("{}", rule.probability_in(0)) : "",
                                point.history.rule_totals()[index]));
        ++index;
    }
}

}  // namespace

std::filesystem::path folder_of_point(const Study& study, u32 point) {
    return study.axes().empty() ? "" : fmt::format("point-{:04}", point);
}

std::filesystem::path FinishedPoint::file(const std::filesystem::path& name) const {
    return output.file(folder_of_point(study, point) / name);
}

std::vector<std::string> result_files(const Study& study, const RunOptions& wants) {
    std::vector<std::string> files = plot_names(study);
    files.insert(files.end(), {"statistics.csv", "first_passage.csv", "rule_firings.csv"});
    const auto add_to_points = [&](const std::string& name, bool is_written = true) {
        if (is_written) files.push_back((study.axes().empty() ? "" : "point-+([0-9])/") + name);
    };
    const bool records_rules = std::ranges::any_of(study.circuit().rule_set.rules, &Rule::is_recorded);
    add_to_points("summary.json");
    add_to_points("events.csv");
    add_to_points("rule_events.csv", records_rules);
    add_to_points("events.jsonl", wants.jsonl_history);
    add_to_points("rule_events.jsonl", wants.jsonl_history && records_rules);
    add_to_points("states.npy", wants.final_states);
    for (const u64 trial : wants.final_spaces) add_to_points(fmt::format("space-trial-{}.yaml", trial));
    for (const std::string folder : {"", "rank_0000/"}) {
        add_to_points(folder + "manifest.json", wants.stream_history);
        add_to_points(folder + "history/+([0-9])-+([0-9]).jsonl", wants.stream_history);
    }
    return files;
}

void write_results(const Scene& scene, const Study& study, const Checkpoint& checkpoint, RunOutput& output) {
    const Trials trials = trials_of(scene);
    const Circuit& circuit = study.circuit();
    const CellSpace& space = circuit.space;
    output.summary.insert(output.summary.end(), {{"ranks", u64{output.ranks.count()}},
                                                 {"trials", u64{trials.count}},
                                                 {"first_trial", trials.first},
                                                 {"seed", trials.seed},
                                                 {"stream_version", u64{STREAM_VERSION}},
                                                 {"origin", std::vector<i64>{space.origin.x, space.origin.y}},
                                                 {"width", u64{space.width}},
                                                 {"height", u64{space.height}},
                                                 {"rules", u64{circuit.rule_set.rules.size()}}});
    std::map<std::string, double> bases;
    std::map<std::string, double> deltas;
    for (const auto& [name, ramp] : study.ramps())
        std::tie(bases[name], deltas[name]) = std::pair(ramp.base, ramp.delta);
    if (!bases.empty())
        output.summary.insert(output.summary.end(), {{"sweep_base", bases}, {"sweep_delta", deltas}});
    std::optional<CompiledCircuit> net;  // every point has the same slots
    if (output.wants.final_states || !output.wants.final_spaces.empty()) net.emplace(study.circuit_at(0));

    const bool records_rules = std::ranges::any_of(circuit.rule_set.rules, &Rule::is_recorded);
    const int passes = 1 + (output.wants.jsonl_history ? 1 + static_cast<int>(records_rules) : 0) +
                       static_cast<int>(output.wants.stream_history);
    Progress progress("writing results");
    double done = 0;
    const auto on_progress = [&](double share) {
        progress.report(done += share / passes / study.points());
        if (Interrupt::has_come())
            throw std::runtime_error(
                "stopped while writing the results; all steps are saved, and the same command with --resume "
                "writes them");
    };

    output.folder.make_way();
    OutputFile rule_firings(output.file("rule_firings.csv"));
    rule_firings.write(header_start(study) + "index,id,probability,firings\n");
    const Listing states = checkpoint.states();
    const Listing histories = checkpoint.histories();
    StudyPassages passages;
    std::map<std::string, u64> all_totals;
    for (u32 index = 0; index < study.points(); ++index) {
        const FinishedPoint point{scene,
                                  study,
                                  index,
                                  study.circuit_at(index),
                                  trials,
                                  Names(circuit),
                                  History(checkpoint, histories.of(index), trials.count,
                                          circuit.rule_set.rules.size(), on_progress),
                                  output};
        passages.push_back(write_firings(point));
        add_rule_firings(rule_firings, point);
        if (net) write_states(point, *net, checkpoint, states);
        if (output.wants.jsonl_history) write_jsonl_history(point);
        if (output.wants.stream_history) write_stream_history(point);

        std::map<std::string, u64> totals;
        for (std::size_t name = 0; const FirstPassageTimes& of_event : passages.back()) {
            totals[point.names.all[name]] = of_event.firings;
            all_totals[point.names.all[name++]] += of_event.firings;
        }
        if (study.axes().empty()) continue;
        JsonObject summary = output.summary;
        summary.insert(
            summary.end(),
            {{"point", u64{index}}, {"constants", constants_in(point.circuit)}, {"events", totals}});
        write_file(point.file("summary.json"), to_json(summary));
    }
    rule_firings.commit();
    const Findings findings{study, passages, trials, scene.integer("steps")};
    const FilePaths paths = [&](const std::string& name) { return output.file(name); };
    write_tables(findings, paths);
    write_plots(findings, scene.title(), paths);
    output.summary.insert(output.summary.end(), {{"points", u64{study.points()}}, {"events", all_totals}});
    std::map<std::string, double> unswept = constants_in(study.circuit_at(0));
    for (const Study::Axis& axis : study.axes()) unswept.erase(axis.name);
    output.summary.emplace_back("constants", unswept);
}

}  // namespace triptych::circuit
