#include <algorithm>

#include "app/export/npy.hpp"
#include "app/export/progress.hpp"
#include "app/worlds/fractal/settings.hpp"
#include "app/worlds/fractal/world.hpp"
#include "compute/fractal/engine.hpp"

namespace triptych::fractal {

void run(const Scene& scene, Device& device, RunOutput& output) {
    const u64 step = scene.whole("steps");
    depth_limit(scene, output.size).require(step);
    const Location location = location_at(scene, step);
    const Raster raster =
        location.raster(static_cast<u32>(output.size.width), static_cast<u32>(output.size.height),
                        scene.whole("max_iterations"));
    const std::unique_ptr<Engine> engine = make_engine(device);

    const bool is_wide = raster.max_iterations > UINT32_MAX;
    OutputFile file(output.file("counts.npy"));
    file.write(npy_header(is_wide ? "<u8" : "<u4", {raster.height, raster.width}));
    // Bands that stay in a processor's cache, or that fill a GPU.
    const std::size_t pixels = output.size.pixels();
    const std::size_t band = device.info().is_gpu ? 1 << 22 : std::size_t{device.info().compute_units} << 15;
    std::vector<u64> counts;
    std::vector<u32> narrow;
    u64 interior = 0;
    Progress progress("counting");
    for (std::size_t first = 0; first < pixels; first += band) {
        counts.resize(std::min(band, pixels - first));
        engine->count(raster, static_cast<u32>(first), counts);
        interior += static_cast<u64>(std::ranges::count(counts, raster.max_iterations));
        if (!is_wide) narrow.assign(counts.begin(), counts.end());
        file.write(is_wide ? std::as_bytes(std::span(counts)) : std::as_bytes(std::span(narrow)));
        progress.report(static_cast<double>(first + counts.size()) / static_cast<double>(pixels));
    }
    file.commit();

    output.summary.insert(output.summary.end(), {{"width", u64{raster.width}},
                                                 {"height", u64{raster.height}},
                                                 {"span", location.span.to_text(17)},
                                                 {"max_iterations", raster.max_iterations},
                                                 {"pixels_at_limit", interior}});
}

}  // namespace triptych::fractal
