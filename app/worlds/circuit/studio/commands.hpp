// What the studio's menus and keys do.
#pragma once

#include "app/window/actions.hpp"
#include "app/worlds/circuit/studio/studio.hpp"

namespace triptych::circuit {

std::span<const Action> studio_actions();
/// Of the circuit that is open.
Studio& studio_of(Desk& desk);
/// It also asks for a name if the circuit has none of its own yet.
void save_circuit(Studio& studio, bool asks_for_name);

}  // namespace triptych::circuit
