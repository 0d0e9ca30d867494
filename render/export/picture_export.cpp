#include "render/export/picture_export.hpp"

#include "compute/scene/picture_scene.hpp"

namespace triptych {

PictureExport::PictureExport(Timeline& timeline, const Scene& scene, std::uint64_t step,
                             const std::filesystem::path& path, const PictureFormat& format,
                             const TiledRendererOptions& options)
    : waits_(!options.on_progress),
      tiled_renderer_(timeline, scene, format, options),
      writer_(path, format.size, format.bits, picture_scene_text(scene, step)),
      compressor_(options.on_progress) {
    tiled_renderer_.start_picture(step);
}

bool PictureExport::work() {
    if (!band_ && !tiled_renderer_.is_done()) {
        band_ = tiled_renderer_.work();
        if (!band_) return false;
    }
    if (!waits_ && !compressor_.is_done()) return false;
    compressor_.collect();
    if (!band_) return true;
    compressor_.start([this, band = *std::exchange(band_, std::nullopt)] { writer_.add(band); });
    return false;
}

}  // namespace triptych
