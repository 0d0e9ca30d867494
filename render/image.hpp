#pragma once

#include <cstdint>
#include <vector>

namespace triptych {

/// In pixels.
struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
    [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
    [[nodiscard]] std::size_t pixels() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    }
};

/// 8-bit RGB, top row first.
struct Image {
    Size size;
    std::vector<std::uint8_t> rgb;
};

/// Whether more than a stray pixel in 500 differs visibly. Devices round colours, and order bodies,
/// differently.
bool differ(const Image& first, const Image& second);

}  // namespace triptych
