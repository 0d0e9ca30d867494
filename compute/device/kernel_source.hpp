#pragma once

#include <string>
#include <string_view>

namespace triptych {

/// A built-in kernel file as one text, with the files that it includes written in.
std::string assemble_source(std::string_view path);

}  // namespace triptych
