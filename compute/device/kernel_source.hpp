// Resolves the includes of built-in kernel files, since drivers cannot read them.
#pragma once

#include <string>
#include <string_view>

namespace triptych {

/// A built-in kernel file as one text, with the files that it includes written in. `PATH#NAME` asks for one
/// part of it, by defining the macros ONE_PART and PART_NAME.
std::string assemble_source(std::string_view path);

}  // namespace triptych
