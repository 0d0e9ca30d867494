#include "compute/io/npy.hpp"

#include <fmt/format.h>

namespace triptych {

std::string npy_header(std::string_view type, const std::vector<std::size_t>& shape) {
    constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    // The data starts on a multiple of 64.
    text.append(63 - (magic.size() + 2 + text.size()) % 64, ' ') += '\n';
    return std::string(magic) + static_cast<char>(text.size() & 255) + static_cast<char>(text.size() >> 8) +
           text;
}

}  // namespace triptych
