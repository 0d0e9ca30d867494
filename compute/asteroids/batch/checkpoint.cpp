#include "compute/asteroids/batch/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <sstream>

#include "compute/common/text.hpp"
#include "compute/io/sealed_file.hpp"
#include "compute/run/resume.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::string_view sealed_kind = "asteroids";

/// A node as text that is the same for every spelling of a number, and every order of keys.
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

/// A line for each input that decides the result. Keys at their defaults are left out, so that a new key does
/// not disown old checkpoints.
std::string identity_of(const Scene& scene, const InitialState& initial) {
    const Scene defaults(scene.schema(), {});
    std::string lines = "bodies " + initial.input_digest + "\n";
    for (const Parameter& parameter : scene.schema().parameters) {
        const bool decides = parameter.effect >= Parameter::Effect::live &&
                             parameter.type != Parameter::Type::files && parameter.key != "folder";
        const std::string value = plain_text_of(scene.find(parameter.key));
        const bool was_default = parameter.key == "collisions" && value == "bounce";  // in the first format
        if (decides && !was_default && value != plain_text_of(defaults.find(parameter.key)))
            lines += fmt::format("{} {}\n", parameter.key, value);
    }
    for (const JournalEntry& entry : scene.journal())
        lines +=
            fmt::format("journal {} {} {}\n", entry.step, entry.edit.key, plain_text_of(entry.edit.value));
    return lines + scene.keyframes().identity_text();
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
void for_each_number(PeriodicOutputs& outputs, RunState& state, Visit visit) {
    std::apply(
        [&](auto&... numbers) { (visit(std::span(&numbers, 1)), ...); },
        std::tie(outputs.snapshot_every, outputs.totals_every, outputs.logs_collisions, outputs.totals_bytes,
                 outputs.collisions_bytes, state.step, state.dt, state.earlier_time, state.steps_at_this_dt,
                 state.totals.collisions, state.totals.pressing, state.totals.most_rounds, state.first_source,
                 state.launched, state.units.length, state.units.time, state.units.mass, state.units.quantum,
                 state.planned_count));
}

/// The numbers of the list that follows the bodies. The first files have no such list, and a number that a
/// file lacks keeps its default, so new ones go at the end.
auto later_numbers(PeriodicOutputs& outputs) {
    LoggedEncounters& logged = outputs.encounters;
    return std::array{&outputs.snapshot_formats, &logged.approaches_bytes, &logged.removed_bytes,
                      &logged.approaches,        &logged.impacts,          &logged.falls,
                      &logged.escapes,           &outputs.ring_bytes};
}

/// An OwnedContact up to its restitution, which comes at the end of the file.
using SavedContact =
    std::array<std::byte, offsetof(OwnedContact, contact) + offsetof(SoftContact, restitution)>;

/// Calls `visit` on each number about the contacts, in order. The first files end before them.
template <typename Visit>
void for_each_contact_number(ContactTraffic& traffic, SoftState& soft, Visit visit) {
    u64 is_piling = traffic.is_piling ? 1 : 0;
    std::apply([&](auto&... numbers) { (visit(std::span(&numbers, 1)), ...); },
               std::tie(traffic.rate, is_piling, traffic.collisions, traffic.pressing, soft.frequency,
                        soft.span, soft.quiet_time, soft.trial_speed));
    traffic.is_piling = is_piling != 0;
}

void write_tail(SealedWriter& file, PeriodicOutputs outputs, const RunState& state, const Extras& extras) {
    ContactTraffic traffic = state.traffic;
    std::vector<u64> numbers;
    for (const u64* number : later_numbers(outputs)) numbers.push_back(*number);
    file.write_list(numbers);
    SoftState soft = extras.soft.state;
    for_each_contact_number(traffic, soft, [&](auto number) { file.write(number); });
    file.write_list(extras.rotors);
    file.write_number(extras.soft.contacts.size());
    for (const OwnedContact& owned : extras.soft.contacts)
        file.write(std::as_bytes(std::span(&owned, 1)).first(sizeof(SavedContact)));
    file.write(std::span(&state.fragment_ids.taken, 1));
    file.write_list(state.fragment_ids.free);
    file.write(std::span(&extras.shear_shift, 1));
    file.write(std::span(&state.time_of_stresses, 1));
    file.write_list(extras.stresses);
    file.write(std::span(&soft.needed_frequency, 1));
    for (const OwnedContact& owned : extras.soft.contacts)
        file.write(std::span(&owned.contact.restitution, 1));
    file.commit();
}

void read_tail(SealedReader& file, SavedRun& saved) {
    const std::vector<u64> numbers = file.is_at_end() ? std::vector<u64>() : file.read_list<u64>();
    const auto targets = later_numbers(saved.outputs);
    if (numbers.size() > targets.size()) file.refuse();
    for (std::size_t i = 0; i < numbers.size(); ++i) *targets[i] = numbers[i];
    if (file.is_at_end()) return;
    Extras& extras = saved.state.extras;
    for_each_contact_number(saved.state.traffic, extras.soft.state, [&](auto number) { file.read(number); });
    extras.rotors = file.read_list<Rotor>();
    for (const SavedContact& contact : file.read_list<SavedContact>())
        std::memcpy(static_cast<void*>(&extras.soft.contacts.emplace_back()), &contact, sizeof contact);
    const auto is_stray = [&](const OwnedContact& owned) { return owned.owner >= saved.bodies.size(); };
    if (extras.rotors.size() > saved.bodies.size() || std::ranges::any_of(extras.soft.contacts, is_stray))
        file.refuse();
    if (file.is_at_end()) return;
    FragmentIds& ids = saved.state.fragment_ids;
    file.read(std::span(&ids.taken, 1));
    ids.free = file.read_list<u32>();
    if (std::ranges::any_of(ids.free, [&](u32 id) { return id >= saved.bodies.size(); })) file.refuse();
    if (file.is_at_end()) return;
    file.read(std::span(&extras.shear_shift, 1));
    file.read(std::span(&saved.state.time_of_stresses, 1));
    extras.stresses = file.read_list<double>();
    file.read(std::span(&extras.soft.state.needed_frequency, 1));
    for (OwnedContact& owned : extras.soft.contacts) file.read(std::span(&owned.contact.restitution, 1));
    if (extras.stresses.size() > STRESS_WORDS * saved.bodies.size()) file.refuse();
}

std::string read_identity(SealedReader& file) {
    const std::vector<char> characters = file.read_list<char>();
    return {characters.begin(), characters.end()};
}

/// Writes all that comes before the list of bodies.
void write_head(SealedWriter& file, const std::string& identity, PeriodicOutputs outputs, RunState state) {
    static_assert(sizeof(Body) == 8 * sizeof(double), "the file holds bodies as they are in memory");
    file.write_list(std::vector(identity.begin(), identity.end()));
    for_each_number(outputs, state, [&](auto number) { file.write(number); });
    file.write_list(state.planned_from);
}

}  // namespace

Checkpoint::Checkpoint(const std::filesystem::path& folder, const Scene& scene, const InitialState& initial)
    : path_(folder / name), identity_(identity_of(scene, initial)) {}

bool Checkpoint::exists_in(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::exists(folder / name, ignored);
}

bool Checkpoint::has_keys_of(const Scene& scene, const std::filesystem::path& folder) {
    if (!exists_in(folder)) return false;
    SealedReader file(folder / name, sealed_kind);
    const auto keys_in = [](const std::string& identity) { return identity.substr(identity.find('\n') + 1); };
    return keys_in(read_identity(file)) == keys_in(identity_of(scene, {}));
}

void Checkpoint::save(const SavedRun& run) const {
    std::filesystem::create_directory(path_.parent_path());
    SealedWriter file(path_, sealed_kind);
    write_head(file, identity_, run.outputs, run.state);
    file.write_list(run.bodies);
    write_tail(file, run.outputs, run.state, run.state.extras);
}

void Checkpoint::save(Stepper& stepper, const PeriodicOutputs& outputs) const {
    Engine& engine = stepper.engine();
    std::filesystem::create_directory(path_.parent_path());
    SealedWriter file(path_, sealed_kind);
    write_head(file, identity_, outputs, stepper.state());
    file.write_number(engine.count());
    engine.for_each([&](u32 /*id*/, const Reading& reading) { file.write(std::span(&reading.body, 1)); });
    write_tail(file, outputs, stepper.state(), engine.extras());
}

SavedRun Checkpoint::load() const {
    SealedReader file(path_, sealed_kind);
    file.verify();
    if (const std::string identity = read_identity(file); identity != identity_) {
        refuse_checkpoint(SourceLocation(path_.string()),
                          fmt::format("the checkpoint is of a scene that differs in '{}'",
                                      differing_key(identity, identity_)),
                          "go on with that scene");
    }
    SavedRun saved;
    for_each_number(saved.outputs, saved.state, [&](auto number) { file.read(number); });
    saved.state.planned_from = file.read_list<Body>();
    saved.bodies = file.read_list<Body>();
    read_tail(file, saved);
    if (saved.bodies.empty() || saved.state.planned_from.empty()) file.refuse();
    return saved;
}

}  // namespace triptych::asteroids
