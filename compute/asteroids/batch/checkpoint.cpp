#include "compute/asteroids/batch/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "compute/common/text.hpp"
#include "compute/io/sealed_file.hpp"
#include "compute/run/resume.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::string_view sealed_kind = "asteroids";

/// The same for every spelling of a number, and every order of keys.
std::string plain_text_of(const yaml::SharedNode& node) {
    if (!node) return "";
    if (const auto number = parse_real(node->text)) return fmt::format("{}", *number);
    std::vector<std::string> parts;
    for (const yaml::Entry& entry : node->entries)
        parts.push_back(lower_case(entry.key->text) + ": " + plain_text_of(entry.value));
    std::ranges::sort(parts);
    for (const yaml::SharedNode& item : node->items) parts.push_back(plain_text_of(item));
    std::string text = lower_case(node->text);
    for (const std::string& part : parts) text += "(" + part + ")";
    return text;
}

/// Keys at their defaults are left out, so that a new key does not disown old checkpoints.
std::string identity_of(const Scene& scene, const Start& start) {
    const Scene defaults(scene.schema(), {});
    std::string lines = "bodies " + start.input_digest + "\n";
    for (const Parameter& parameter : scene.schema().parameters) {
        const bool decides = parameter.effect >= Parameter::Effect::live &&
                             parameter.type != Parameter::Type::files && parameter.key != "folder";
        const std::string value = plain_text_of(scene.find(parameter.key));
        if (decides && value != plain_text_of(defaults.find(parameter.key)))
            lines += fmt::format("{} {}\n", parameter.key, value);
    }
    for (const JournalEntry& entry : scene.journal())
        lines +=
            fmt::format("journal {} {} {}\n", entry.step, entry.edit.key, plain_text_of(entry.edit.value));
    return lines + scene.keyframes().course_text();
}

std::string differing_key(const std::string& one, const std::string& other) {
    std::set<std::string> unmatched;
    std::istringstream lines(one + other);
    for (std::string line; std::getline(lines, line);) {
        if (unmatched.erase(line) == 0) unmatched.insert(line);
    }
    return unmatched.empty() ? "journal" : unmatched.begin()->substr(0, unmatched.begin()->find(' '));
}

/// Calls `visit` on each number of the file's fixed part, in order.
template <typename Visit>
void for_each_number(Records& records, RunState& course, Visit visit) {
    std::apply(
        [&](auto&... numbers) { (visit(std::span(&numbers, 1)), ...); },
        std::tie(records.snapshot_every, records.totals_every, records.logs_collisions, records.totals_bytes,
                 records.collisions_bytes, course.step, course.dt, course.earlier_time,
                 course.steps_at_this_dt, course.totals.collisions, course.totals.leftover,
                 course.totals.most_rounds, course.first_source, course.launched, course.units.length,
                 course.units.time, course.units.mass, course.units.quantum, course.planned_count));
}

/// All but the list of bodies, which ends the file.
void write_head(SealedWriter& file, const std::string& identity, Records records, RunState course) {
    static_assert(sizeof(Body) == 8 * sizeof(double), "the file holds bodies as they are in memory");
    file.write_list(std::vector(identity.begin(), identity.end()));
    for_each_number(records, course, [&](auto number) { file.write(number); });
    file.write_list(course.planned_from);
}

}  // namespace

Checkpoint::Checkpoint(const std::filesystem::path& folder, const Scene& scene, const Start& start)
    : path_(folder / name), identity_(identity_of(scene, start)) {}

bool Checkpoint::exists_in(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::exists(folder / name, ignored);
}

void Checkpoint::save(const SavedRun& run) const {
    std::filesystem::create_directory(path_.parent_path());
    SealedWriter file(path_, sealed_kind);
    write_head(file, identity_, run.records, run.course);
    file.write_list(run.bodies);
    file.commit();
}

void Checkpoint::save(Stepper& field, const Records& records) const {
    Engine& engine = field.engine();
    std::filesystem::create_directory(path_.parent_path());
    SealedWriter file(path_, sealed_kind);
    write_head(file, identity_, records, field.course());
    file.write_number(engine.count());
    engine.for_each([&](u32 /*id*/, const Reading& reading) { file.write(std::span(&reading.body, 1)); });
    file.commit();
}

SavedRun Checkpoint::load() const {
    SealedReader file(path_, sealed_kind);
    file.verify();
    const std::vector<char> letters = file.read_list<char>();
    if (const std::string identity(letters.begin(), letters.end()); identity != identity_) {
        refuse_checkpoint(SourceLocation(path_.string()),
                          fmt::format("the checkpoint is of a scene that differs in '{}'",
                                      differing_key(identity, identity_)),
                          "go on with that scene");
    }
    SavedRun saved;
    for_each_number(saved.records, saved.course, [&](auto number) { file.read(number); });
    saved.course.planned_from = file.read_list<Body>();
    saved.bodies = file.read_list<Body>();
    if (saved.bodies.empty() || saved.course.planned_from.empty()) file.refuse();
    return saved;
}

}  // namespace triptych::asteroids
