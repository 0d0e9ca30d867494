#include "app/worlds/circuit/editing/circuit_file.hpp"

#include <fmt/core.h>

#include "app/scene/scene_writer.hpp"
#include "app/worlds/circuit/edits.hpp"
#include "app/worlds/world.hpp"
#include "compute/circuit/writers.hpp"

namespace triptych::circuit {
namespace {

std::string space_block(const yaml::Node& space) {
    const yaml::Entry& cells = space.entries.back();
    std::string text = fmt::format("space:\n  origin: {}\n  {}: |\n    ",
                                   yaml::to_flow_text(space.require("origin", "space")), cells.key->text);
    for (const char letter : cells.value->text)
        text += letter == '\n' ? std::string_view("\n    ") : std::string_view(&letter, 1);
    return text + '\n';
}

}  // namespace

std::string circuit_text(const Scene& scene, const Circuit& circuit) {
    Scene whole = scene_with(scene.unmoved(), circuit);
    const yaml::SharedNode space = whole.find("space");
    whole.set("space", nullptr);
    return saved_heading(scene.world()) + given_keys_text(whole) + space_block(*space);
}

std::filesystem::path pybca_folder_of(std::filesystem::path path) {
    return path.replace_extension(".pybca");
}

void save_circuit(const Scene& scene, const Circuit& circuit, const std::filesystem::path& path) {
    require_folder_of(path);
    OutputFile whole(path);
    whole.write(circuit_text(scene, circuit));
    const std::filesystem::path folder = pybca_folder_of(path);
    std::filesystem::create_directory(folder);
    OutputFile space(folder / "space.yaml");
    OutputFile rules(folder / "rules.yaml");
    OutputFile events(folder / "events.py");
    space.write(space_text(circuit.space));
    rules.write(rules_text(circuit.rule_set));
    events.write(events_text(circuit.events));
    for (OutputFile* file : {&whole, &space, &rules, &events}) file->commit_durably();
}

}  // namespace triptych::circuit
