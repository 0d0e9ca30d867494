#pragma once

#include "compute/io/png.hpp"
#include "render/export/tiled_renderer.hpp"

namespace triptych {

/// A picture on its way into a PNG: one band is drawn while the one before is compressed. Destroying it
/// before `finish` leaves no file.
class PictureExport {
public:
    /// As for TiledRenderer.
    PictureExport(Timeline& timeline, const Scene& scene, std::uint64_t step,
                  const std::filesystem::path& path, const PictureFormat& format,
                  const PhotographerOptions& options);

    /// Does a piece of the work. Returns whether all rows are written.
    bool work();
    void finish() { writer_.finish(); }
    [[nodiscard]] const TiledRenderer& tiled_renderer() const { return tiled_renderer_; }

private:
    bool waits_;
    TiledRenderer tiled_renderer_;
    PngWriter writer_;
    std::optional<Image> band_;  // that waits for the compressor
    Worker compressor_;
};

}  // namespace triptych
