// Histories in the layouts that PyBCA's analysis code reads.
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "compute/circuit/batch/results.hpp"

namespace triptych::circuit {
namespace {

using Record = nlohmann::ordered_json;

std::string json_line(const Record& record, int indent = -1) {
    return record.dump(indent, ' ', false, Record::error_handler_t::replace) + "\n";
}

std::vector<std::string> quoted_names(const Names& names) {
    std::vector<std::string> quoted;
    for (const std::string& name : names.all) quoted.emplace_back(json_line(name)).pop_back();
    return quoted;
}

std::vector<i64> rule_ids(const Circuit& circuit, bool only_recorded) {
    std::vector<i64> ids;
    for (const Rule& rule : circuit.rule_set.rules) {
        if (rule.is_recorded || !only_recorded) ids.push_back(rule.id);
    }
    return ids;
}

/// The `probability_sweep` of a point. PyBCA sets a constant by sweeping it with a delta of 0. Its readers
/// look a trial's number up in `prob_by_trial`, or else work the value out, so the list is left out unless
/// the trials start at 0.
Record sweep_record(const FinishedPoint& point) {
    Record sweep;
    for (const auto& [name, value] : point.study.constants_at(point.point)) {
        const Study::Ramp ramp =
            point.study.ramps().contains(name) ? point.study.ramps().at(name) : Study::Ramp{value, 0};
        Record entry{{"base", ramp.base},
                     {"delta", ramp.delta},
                     {"prob_by_trial", nullptr},
                     {"rule_ids", nullptr},
                     {"rule_indices", nullptr}};
        for (std::size_t index = 0; const Rule& rule : point.circuit.rule_set.rules) {
            if (rule.constant == name) entry["rule_ids"].push_back(rule.id);
            if (rule.constant == name) entry["rule_indices"].push_back(index);
            ++index;
        }
        if (entry["rule_ids"].is_null()) continue;
        for (u32 trial = 0; point.trials.first == 0 && trial < point.trials.count; ++trial)
            entry["prob_by_trial"].push_back(ramp.at(trial));
        sweep[name] = std::move(entry);
    }
    return sweep;
}

Record meta_record(const FinishedPoint& point) {
    Record probabilities = Record::array();
    for (const Rule& rule : point.circuit.rule_set.rules) probabilities.push_back(rule.probability_in(0));
    const JsonObject& summary = point.batch.summary;
    return {{"meta_version", 1},
            {"created_at", fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)))},
            {"class", "Triptych"},
            {"parallel_trial", point.trials.count},
            {"current_step", point.scene.integer("steps")},
            {"device", std::get<std::string>(
                           std::ranges::find(summary, "device", &JsonObject::value_type::first)->second)},
            {"offset_x", point.circuit.space.origin.x},
            {"offset_y", point.circuit.space.origin.y},
            {"rule_ids", rule_ids(point.circuit, false)},
            {"rule_probs_base", probabilities},
            {"probability_sweep", sweep_record(point)},
            {"seed", point.trials.seed},
            {"global_prob", point.study.dynamics_at(point.point, point.scene).global_probability}};
}

/// Writes a line for each trial with the firings of the names `first` .. `end - 1`. An event has each step
/// once; a rule has it once for each firing.
void write_trial_lines(const FinishedPoint& point, std::string_view file_name, const Record& meta,
                       std::size_t first, std::size_t end) {
    const std::unique_ptr<ByteWriter> file = point.batch.sink.document(point.name_of(file_name));
    file->write_text(json_line({{"__meta__", meta}}));
    const std::vector<std::string> quoted = quoted_names(point.names);
    std::vector<std::vector<u64>> steps(quoted.size());
    point.history.for_each_trial([&](u32 trial, std::span<const Firing> firings) {
        for (std::vector<u64>& of_name : steps) of_name.clear();
        for (const Firing& firing : firings) {
            const u32 name = point.names.of_firing[firing.event];
            if (name >= point.names.events || steps[name].empty() || steps[name].back() != firing.step)
                steps[name].push_back(firing.step);
        }
        std::string line = fmt::format(R"({{"trial":{},"events":[)", point.trials.first + trial);
        for (std::size_t name = first; name < end; ++name)
            line += fmt::format("{}[{},[{}]]", name == first ? "" : ",", quoted[name],
                                fmt::join(steps[name], ","));
        file->write_text(line + "]}\n");
    });
    file->commit();
}

/// PyBCA's read-out scripts gather the trials from folders `rank_NNNN`, which must hold each once. So all are
/// in the first, however many ranks there were. A second name for a file takes no room.
void link_into_first_rank(const FinishedPoint& point, const std::string& name) {
    point.batch.sink.link(point.name_of(name), point.name_of("rank_0000/" + name));
}

}  // namespace

void write_jsonl_history(const FinishedPoint& point) {
    const Names& names = point.names;
    Record meta = meta_record(point);
    write_trial_lines(point, "events.jsonl", meta, 0, names.events);
    if (names.all.size() == names.events) return;
    meta.update(
        {{"history_kind", "rule_history"},
         {"record_rule_history", true},
         {"rule_history_rule_ids", rule_ids(point.circuit, true)},
         {"rule_history_names",
          std::vector(names.all.begin() + static_cast<std::ptrdiff_t>(names.events), names.all.end())}});
    write_trial_lines(point, "rule_events.jsonl", meta, names.events, names.all.size());
}

void write_stream_history(const FinishedPoint& point) {
    constexpr std::string_view schema = "pybca-stream-v1";
    const u64 steps = point.scene.integer("steps");
    const std::vector<std::string> quoted = quoted_names(point.names);
    Record chunks = Record::array();
    point.history.for_each_span(steps, [&](u64 first, u64 end, std::span<const Firing> firings) {
        const std::string name = fmt::format("history/{:012}-{:012}.jsonl", first, end);
        const std::unique_ptr<ByteWriter> file = point.batch.sink.document(point.name_of(name));
        Sha256 digest;
        const auto write = [&](const std::string& line) {
            digest.add(line);
            file->write_text(line);
        };
        write(json_line({{"__chunk__", {{"schema", schema}, {"start_step", first}, {"next_step", end}}}}));
        u64 records = 0;
        for (auto firing = firings.begin(); firing != firings.end(); ++records) {
            const auto next = std::find_if(firing, firings.end(), [&](const Firing& other) {
                return other.step != firing->step || other.trial != firing->trial ||
                       other.event != firing->event;
            });
            write(fmt::format(R"({{"kind":"{}","trial":{},"step":{},"name":{},"count":{}}})"
                              "\n",
                              firing->event < point.circuit.events.size() ? "event" : "rule",
                              point.trials.first + firing->trial, firing->step,
                              quoted[point.names.of_firing[firing->event]], next - firing));
            firing = next;
        }
        file->commit();
        link_into_first_rank(point, name);
        const Record unmeasured{{"cuda_allocated_bytes", nullptr},
                                {"cuda_peak_allocated_bytes", nullptr},
                                {"host_peak_rss_bytes", nullptr}};
        chunks.push_back({{"path", name},
                          {"start_step", first},
                          {"next_step", end},
                          {"records", records},
                          {"sha256", digest.text()},
                          {"memory", unmeasured}});
    });

    const Dynamics dynamics = point.study.dynamics_at(point.point, point.scene);
    const std::vector<i64> recorded = rule_ids(point.circuit, true);
    std::vector<u64> trial_ids(point.trials.count);
    std::iota(trial_ids.begin(), trial_ids.end(), point.trials.first);
    Record events = Record::array();
    for (const Event& event : point.circuit.events) events.push_back(event.name);
    Record config{{"trials", point.trials.count},
                  {"global_prob", dynamics.global_probability},
                  {"seed", point.trials.seed},
                  {"rng_mode", "independent"},
                  {"trial_constant_sweep", sweep_record(point)},
                  {"trial_offset", point.trials.first},
                  {"record_rule_history", !recorded.empty()},
                  {"rule_history_rule_ids", recorded},
                  {"state_gate_enable", dynamics.conversion_interval != 0},
                  {"state_gate_interval", dynamics.conversion_interval}};
    Record identity = config;
    identity.update(
        {{"trial_ids", trial_ids}, {"rng_version", fmt::format("triptych-stream-{}", STREAM_VERSION)}});
    config["steps"] = steps;
    point.batch.sink.write_document(point.name_of("manifest.json"),
                                    json_line({{"schema", schema},
                                               {"identity", identity},
                                               {"config", config},
                                               {"environment", {{"program", "Triptych"}}},
                                               {"trial_ids", trial_ids},
                                               {"events", events},
                                               {"rules", rule_ids(point.circuit, false)},
                                               {"next_step", steps},
                                               {"chunks", chunks}},
                                              2));
    link_into_first_rank(point, "manifest.json");
}

}  // namespace triptych::circuit
