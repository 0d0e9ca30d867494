// Tells a file's type from its name.
#pragma once

#include <filesystem>

#include "compute/common/text.hpp"

namespace triptych {

/// The extension that says what a file holds, in one spelling: `.yaml` for `Gate.YML.gz`.
inline std::string file_type_of(const std::filesystem::path& path) {
    const bool is_gzipped = is_same_word(path.extension().string(), ".gz");
    const std::string extension = lower_case((is_gzipped ? path.stem() : path).extension().string());
    return extension == ".yml" ? ".yaml" : extension;
}

}  // namespace triptych
