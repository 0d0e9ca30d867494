#include "compute/circuit/sim/editing/circuit_file.hpp"

#include "compute/circuit/io/writers.hpp"
#include "compute/circuit/sim/edits.hpp"
#include "compute/circuit/sim/schema.hpp"
#include "compute/circuit/sim/study.hpp"
#include "compute/scene/scene_file.hpp"
#include "compute/scene/scene_writer.hpp"

namespace triptych::circuit {
namespace {

constexpr std::array pybca_names{"space.yaml", "rules.yaml", "events.py"};
using PybcaTexts = std::array<std::string, pybca_names.size()>;

PybcaTexts pybca_texts(const Circuit& circuit) {
    return {space_text(circuit.space), rules_text(circuit.rule_set), events_text(circuit.events)};
}

/// The texts of PyBCA's files as they were written with the scene at `path`; empty if that cannot be told.
PybcaTexts pybca_texts_saved_with(const std::filesystem::path& path) {
    try {
        return is_saved_scene(path)
                   ? pybca_texts(Study(open_scene(path, std::array{&schema()}).scene).circuit_at(0))
                   : PybcaTexts();
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace

std::string circuit_text(const Scene& scene, const Circuit& circuit) {
    Scene whole = scene_with(scene.unmoved(), circuit);
    const yaml::SharedNode space = whole.find("space");
    whole.set("space", nullptr);
    return given_keys_text(whole) + space_block_text(*space);
}

std::filesystem::path pybca_folder_of(std::filesystem::path path) {
    return path.replace_extension(".pybca");
}

std::vector<std::filesystem::path> save_circuit(const Scene& scene, const Circuit& circuit,
                                                const std::filesystem::path& path) {
    require_folder_of(path);
    OutputFile whole(path);
    whole.write(circuit_text(scene, circuit));
    const std::filesystem::path folder = pybca_folder_of(path);
    std::filesystem::create_directory(folder);
    const PybcaTexts texts = pybca_texts(circuit);
    std::array<std::optional<OutputFile>, pybca_names.size()> files;
    for (std::size_t i = 0; i < files.size(); ++i) files[i].emplace(folder / pybca_names[i]).write(texts[i]);

    const PybcaTexts earlier = pybca_texts_saved_with(path);
    std::vector<std::filesystem::path> kept;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const std::filesystem::path file = folder / pybca_names[i];
        const std::string there = exists(file) ? read_bytes(file, SourceLocation(file.string())) : "";
        if (!there.empty() && there != earlier[i] && there != texts[i])
            kept.push_back(keep_earlier_file(file));
    }
    if (std::filesystem::path commented = keep_if_commented(path); !commented.empty())
        kept.push_back(commented);
    whole.commit_durably();
    for (std::optional<OutputFile>& file : files) file->commit_durably();
    return kept;
}

}  // namespace triptych::circuit
