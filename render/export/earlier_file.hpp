// Backs up a file before an export replaces it.
#pragma once

#include <cstdio>

#include "compute/common/file.hpp"

namespace triptych {

/// Calls `keep_earlier_file` for a file that the command line names, and prints the backup's name.
inline void keep_earlier_file_and_say_so(const std::filesystem::path& path, const char* advice = "") {
    if (const std::filesystem::path kept = keep_earlier_file(path); !kept.empty())
        std::fprintf(stderr, "The earlier %s is kept as %s%s.\n", path.c_str(), kept.c_str(), advice);
}

}  // namespace triptych
