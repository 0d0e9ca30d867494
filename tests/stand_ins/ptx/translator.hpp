#pragma once

#include "tests/stand_ins/ptx/routine.hpp"

namespace triptych::stand_in::ptx {

/// C that follows runtime.h and defines `int run(PtxThread*)`, which runs a thread until it waits or ends.
/// Each of the `kept` registers takes 8 bytes of `PtxThread::kept`. With `traces`, the thread reports every
/// basic block that it enters. An instruction that is not known ends the process.
std::string translate(const Routine& routine, const std::vector<bool>& kept, bool traces);

}  // namespace triptych::stand_in::ptx
