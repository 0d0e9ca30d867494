// Files that are compiled into the program.
#pragma once

#include <optional>
#include <string_view>

namespace triptych {

/// A file that was compiled into the program, by its path in the source tree. `cmake/embed.cmake` writes
/// the definition.
std::optional<std::string_view> find_asset(std::string_view name);

/// A compiled-in file that must exist.
std::string_view asset(std::string_view name);

}  // namespace triptych
