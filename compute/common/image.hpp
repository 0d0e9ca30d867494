#pragma once

#include <cstdint>
#include <vector>

namespace triptych {

/// The largest width or height of a picture or of an array of pixels.
constexpr int max_image_side = 65'535;

/// The width and height of a picture, in pixels.
struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
    [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
    [[nodiscard]] std::size_t pixels() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    }
};

/// The part of a picture that is drawn at one time. It may reach beyond the picture's edges.
struct TileRegion {
    Size whole;
    Size size = whole;
    int left = 0;
    int top = 0;
    int supersampling = 1;  ///< the samples along each axis for one pixel of the result
    int bits = 8;           ///< the bits of each colour channel

    /// The region's height, in heights of the whole picture.
    [[nodiscard]] double height() const { return static_cast<double>(size.height) / whole.height; }
    /// How far the region's centre is right of the picture's, in heights of the picture.
    [[nodiscard]] double right() const { return (left + 0.5 * (size.width - whole.width)) / whole.height; }
    /// How far the region's centre is above the picture's, in heights of the picture.
    [[nodiscard]] double up() const { return -(top + 0.5 * (size.height - whole.height)) / whole.height; }
    [[nodiscard]] bool is_whole() const { return size == whole && left == 0 && top == 0; }
};

/// RGB, top row first. 16 bits have their high byte first, as in a PNG.
struct Image {
    Size size;
    std::vector<std::uint8_t> rgb;
    int bits = 8;

    static Image blank(Size size, int bits = 8) {
        return {size, std::vector<std::uint8_t>(size.pixels() * static_cast<std::size_t>(3 * bits / 8)),
                bits};
    }
    [[nodiscard]] std::size_t pixel_bytes() const { return static_cast<std::size_t>(3 * bits / 8); }
    [[nodiscard]] std::size_t offset_of(int column, int row) const {
        return (Size{size.width, row}.pixels() + static_cast<std::size_t>(column)) * pixel_bytes();
    }
    /// Copies the pixels of `from`, less `margin` on each side, to that place, as far as they fit.
    void paste(const Image& from, int margin, int column, int row);
};

/// Whether more than a stray pixel in 500 differs visibly. Devices round colours, and order bodies,
/// differently.
bool differ(const Image& first, const Image& second);

}  // namespace triptych
