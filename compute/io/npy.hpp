// The header of NumPy's .npy files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace triptych {

/// The start of a NumPy file, version 1.0, whose C-ordered data follows. `type` is such as `<u4`.
std::string npy_header(std::string_view type, const std::vector<std::size_t>& shape);

}  // namespace triptych
