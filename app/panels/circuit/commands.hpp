// What the studio's menus and keys do.
#pragma once

#include "app/panels/circuit/studio.hpp"
#include "app/window/actions.hpp"

namespace triptych::circuit {

std::span<const Action> studio_actions();
/// The studio of the circuit that is open.
Studio& studio_of(UiState& ui);
/// Adds the rules or events of the file, as one edit. False if it is a scene or a cell space. Throws
/// InputError for a fault in it.
bool import_into(Studio& studio, const std::filesystem::path& file);
/// Saves the circuit. It asks for a name if it is told to, or if the circuit has no file of its own yet.
void save_circuit(Studio& studio, bool asks_for_name);

}  // namespace triptych::circuit
