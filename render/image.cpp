#include "render/image.hpp"

#include <cstdlib>

namespace triptych {

bool differ(const Image& first, const Image& second) {
    if (first.size != second.size) return true;
    std::size_t different = 0;
    for (std::size_t i = 0; i < first.rgb.size(); ++i)
        different += static_cast<std::size_t>(std::abs(first.rgb[i] - second.rgb[i]) > 8);
    return different * 500 > first.rgb.size();
}

}  // namespace triptych
