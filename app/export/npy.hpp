#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace triptych {

/// The start of a NumPy file, version 1.0, whose C-ordered data follows. `type` is such as `<u4`, and `shape`
/// has two or more sides.
std::string npy_header(std::string_view type, std::initializer_list<std::size_t> shape);

}  // namespace triptych
