// The fixed run with which `selftest` checks a device.
#pragma once

#include <span>

#include "compute/circuit/model/model.hpp"

namespace triptych::circuit {

/// A run that `selftest` repeats on every device. The tests hold its digest to the plain implementation.
struct KnownAnswer {
    Circuit circuit;
    Trials trials;
    Dynamics dynamics;
    u64 steps = 0;
    u64 digest = 0;  ///< a hash of the final cells, trial after trial
};

KnownAnswer known_answer();
u64 add_to_digest(u64 digest, std::span<const i8> cells);

}  // namespace triptych::circuit
