// Saves an edited circuit, as a scene file and as PyBCA's files.
#pragma once

#include "compute/circuit/model/model.hpp"
#include "compute/scene/scene.hpp"

namespace triptych::circuit {

/// A scene file that holds `circuit` whole, with the other keys of `scene`.
std::string circuit_text(const Scene& scene, const Circuit& circuit);
/// The folder of PyBCA's files: `NAME.pybca` beside `NAME.yaml`.
std::filesystem::path pybca_folder_of(std::filesystem::path path);

/// Writes the scene file, which takes the old one's place in one step, and PyBCA's three files beside it.
/// Nothing is replaced until all four are written. One of the three that has been edited by hand is kept
/// under another name; returns those.
std::vector<std::filesystem::path> save_circuit(const Scene& scene, const Circuit& circuit,
                                                const std::filesystem::path& path);

}  // namespace triptych::circuit
