#pragma once

#include "render/context.hpp"
#include "render/export/tiled_renderer.hpp"
#include "tests/support/scenes.hpp"

namespace triptych::test {

/// Draws a scene at step 2, in tiles of at most `max_side` pixels. It needs a current OpenGL context.
inline Image picture_of(std::string_view text, const PictureFormat& format, int max_side = INT_MAX) {
    const Scene scene = scene_from(text);
    Timeline timeline(world_of(scene), scene, open_device("cpu"));
    return TiledRenderer(timeline, scene, format, {.max_side = max_side}).render(2);
}

inline double mean_difference(const Image& one, const Image& other) {
    double sum = 0;
    for (std::size_t i = 0; i < one.size.pixels() * 3; ++i)
        sum += std::abs(one.rgb[i * one.pixel_bytes() / 3] - other.rgb[i * other.pixel_bytes() / 3]);
    return sum / static_cast<double>(one.size.pixels() * 3);
}

}  // namespace triptych::test
