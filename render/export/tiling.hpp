// Cuts a picture into tiles.
#pragma once

#include "compute/common/image.hpp"

namespace triptych {

struct PictureFormat {
    static constexpr int max_side = max_image_side;
    static constexpr int max_supersampling = 8;

    Size size;
    int supersampling = 1;  ///< samples along each side of a pixel
    int bits = 8;           ///< bits of each channel: 8 or 16
};

/// How a picture is cut into tiles of one size, in bands from the top, so that memory does not grow with it.
class Tiling {
public:
    /// A picture that is drawn at no more than 4K is one tile. `margin` is in drawn pixels, and so is
    /// `max_side`.
    Tiling(const PictureFormat& format, int margin, int max_side);

    [[nodiscard]] int count() const { return columns_ * rows_; }
    [[nodiscard]] int columns() const { return columns_; }
    /// The region that a tile draws, with its margin.
    [[nodiscard]] TileRegion region(int tile) const;

    /// The margin around each tile, in pixels of the result.
    [[nodiscard]] int margin() const { return margin_; }
    /// A tile's first column, in pixels of the result.
    [[nodiscard]] int left_of(int tile) const { return tile % columns_ * tile_.width; }
    /// The size of the band that holds a tile, in pixels of the result.
    [[nodiscard]] Size band_of(int tile) const;

private:
    PictureFormat format_;
    Size tile_;
    int margin_ = 0;
    int columns_ = 1;
    int rows_ = 1;
};

}  // namespace triptych
