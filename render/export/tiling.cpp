#include "render/export/tiling.hpp"

#include <algorithm>

namespace triptych {
namespace {

constexpr Size largest_single{4096, 2160};
constexpr Size usual_tile{2048, 1024};
constexpr int max_band_bytes = 64 << 20;

int divide_rounding_up(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
}

}  // namespace

Tiling::Tiling(const PictureFormat& format, int margin, int max_side) : format_(format), tile_(format.size) {
    const Size drawn = region(0).whole;
    if (drawn.pixels() <= largest_single.pixels() &&
        std::max(drawn.width, drawn.height) <= std::min(max_side, largest_single.width))
        return;

    margin_ = divide_rounding_up(margin, format.supersampling);
    const auto tile_side = [&](int usual) {
        return std::max(1, std::min(usual, max_side - 2 * margin) / format.supersampling);
    };
    const int band_rows = max_band_bytes / (format.size.width * 3 * format.bits / 8);
    columns_ = divide_rounding_up(format.size.width, tile_side(usual_tile.width));
    rows_ = divide_rounding_up(format.size.height, std::min(tile_side(usual_tile.height), band_rows));
    tile_ = {divide_rounding_up(format.size.width, columns_), divide_rounding_up(format.size.height, rows_)};
}

TileRegion Tiling::region(int tile) const {
    const int factor = format_.supersampling;
    return {{factor * format_.size.width, factor * format_.size.height},
            {factor * (tile_.width + 2 * margin_), factor * (tile_.height + 2 * margin_)},
            factor * (left_of(tile) - margin_),
            factor * (tile / columns_ * tile_.height - margin_),
            factor,
            format_.bits};
}

Size Tiling::band_of(int tile) const {
    return {format_.size.width, std::min(tile_.height, format_.size.height - tile / columns_ * tile_.height)};
}

}  // namespace triptych
