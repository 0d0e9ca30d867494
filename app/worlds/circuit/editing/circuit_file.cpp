#include "app/worlds/circuit/editing/circuit_file.hpp"

#include <fmt/core.h>

#include <fstream>

#include "app/worlds/circuit/edits.hpp"
#include "app/worlds/world.hpp"
#include "compute/circuit/writers.hpp"

namespace triptych::circuit {
namespace {

constexpr std::string_view studio_mark = "# Saved by Triptych's circuit studio, which keeps no comments.";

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
    const Scene whole = scene_with(scene, circuit);
    std::string text =
        fmt::format("{}\nformat: {}\nkind: {}\n", studio_mark, scene_format, scene.world().kind);
    for (const Parameter& parameter : scene.world().parameters) {
        if (!whole.is_given(parameter.key) || parameter.is_camera || parameter.key == "space") continue;
        const yaml::Node& value = whole.require(parameter.key);
        if (parameter.type != Parameter::Type::files || value.items.empty()) {
            text += fmt::format("{}: {}\n", parameter.key, yaml::to_flow_text(value));
            continue;
        }
        text += fmt::format("{}:\n", parameter.key);
        for (const yaml::SharedNode& item : value.items)
            text += fmt::format("  - {}\n", yaml::to_flow_text(*item));
    }
    return text + space_block(whole.require("space"));
}

bool is_studio_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return false;
    std::string start(studio_mark.size(), '\0');
    std::ifstream(path).read(start.data(), std::ssize(start));
    return start == studio_mark;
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
