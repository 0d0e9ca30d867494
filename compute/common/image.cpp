#include "compute/common/image.hpp"

#include <algorithm>
#include <cstdlib>

namespace triptych {

void Image::paste(const Image& from, int margin, int column, int row) {
    const int columns = std::min(from.size.width - 2 * margin, size.width - column);
    const int rows = std::min(from.size.height - 2 * margin, size.height - row);
    for (int y = 0; y < rows && columns > 0; ++y)
        std::copy_n(&from.rgb[from.offset_of(margin, margin + y)], offset_of(columns, 0),
                    &rgb[offset_of(column, row + y)]);
}

bool differ(const Image& first, const Image& second) {
    if (first.size != second.size) return true;
    std::size_t different = 0;
    for (std::size_t i = 0; i < first.rgb.size(); ++i)
        different += static_cast<std::size_t>(std::abs(first.rgb[i] - second.rgb[i]) > 8);
    return different * 500 > first.rgb.size();
}

}  // namespace triptych
