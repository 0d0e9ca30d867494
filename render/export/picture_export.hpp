// Exports a picture of any size as a PNG.
#pragma once

#include "compute/io/png.hpp"
#include "render/export/tiled_renderer.hpp"

namespace triptych {

/// A picture on its way into a PNG: one band is drawn while the one before is compressed. Destroying it
/// before `finish` leaves no file.
class PictureExport {
public:
    /// Starts the picture of `step`. `timeline` must outlive the export, and nothing else may use it
    /// meanwhile.
    PictureExport(Timeline& timeline, const Scene& scene, std::uint64_t step,
                  const std::filesystem::path& path, const PictureFormat& format,
                  const TiledRendererOptions& options);

    /// Does a piece of the work. Returns whether all rows are written.
    bool work();
    void finish() { writer_.finish(); }
    [[nodiscard]] const TiledRenderer& tiled_renderer() const { return tiled_renderer_; }

private:
    bool waits_;
    TiledRenderer tiled_renderer_;
    PngWriter writer_;
    std::optional<Image> band_;  // a drawn band that waits for the compressor
    Worker compressor_;
};

}  // namespace triptych
