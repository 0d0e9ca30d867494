#pragma once

#include <string>

#include "tests/stand_ins/ptx/thread.h"

namespace triptych::stand_in::ptx {

using Entry = int (*)(PtxThread*);

/// Compiles and loads what `translate` wrote. The result is cached in the build folder, for all processes.
Entry compile_c(const std::string& translation);

}  // namespace triptych::stand_in::ptx
