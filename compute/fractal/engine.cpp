#include "compute/fractal/engine.hpp"

#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"
#include "compute/fractal/vector_escape.hpp"

namespace triptych::fractal {
namespace {

class CpuEngine final : public Engine {
public:
    explicit CpuEngine(CpuDevice& device) : device_(device) {}

    void count(const Raster& raster, u32 first_pixel, std::span<u64> counts) override {
        device_.parallel_for(counts.size(), max_strip_pixels,
                             [&](std::size_t begin, std::size_t end, unsigned) {
                                 count_strip(raster, first_pixel + static_cast<u32>(begin),
                                             counts.subspan(begin, end - begin));
                             });
    }

    bool paint(const Raster& raster, Buffer& target, const std::stop_token& stop) override {
        const std::span smooth =
            CpuDevice::view<float>(target).first(std::size_t{raster.width} * raster.height);
        device_.parallel_for(
            smooth.size(), max_strip_pixels, [&](std::size_t begin, std::size_t end, unsigned) {
                if (!stop.stop_requested())
                    paint_strip(raster, static_cast<u32>(begin), smooth.subspan(begin, end - begin), stop);
            });
        return !stop.stop_requested();
    }

private:
    CpuDevice& device_;
};

/// Works through a picture in bands of pixels and slices of iterations, so that no launch meets a watchdog.
class KernelEngine final : public Engine {
public:
    explicit KernelEngine(KernelDevice& device)
        : device_(device),
          program_(device.load("compute/fractal/kernels.cl")),
          escape_(program_->kernel("escape")),
          orbits_(device.allocate(band_pixels * orbit_bytes)),
          counts_(device.allocate(band_pixels * sizeof(u64))),
          unfinished_(device.allocate(sizeof(u32))) {}

    void count(const Raster& raster, u32 first_pixel, std::span<u64> counts) override {
        for (std::size_t done = 0; done < counts.size(); done += band_pixels) {
            const std::span band = counts.subspan(done, std::min(band_pixels, counts.size() - done));
            settle(raster, first_pixel + done, band.size(), nullptr, {});
            device_.read(*counts_, band);
        }
    }

    bool paint(const Raster& raster, Buffer& target, const std::stop_token& stop) override {
        const std::size_t pixels = std::size_t{raster.width} * raster.height;
        for (std::size_t done = 0; done < pixels; done += band_pixels) {
            settle(raster, done, std::min(band_pixels, pixels - done), &target, stop);
        }
        return !stop.stop_requested();
    }

private:
    static constexpr std::size_t band_pixels = 1 << 20;
    static constexpr std::size_t orbit_bytes = 24;

    void settle(const Raster& raster, std::size_t first_pixel, std::size_t pixels, Buffer* smooth,
                const std::stop_token& stop) {
        Pacer iterations(0.03, 512, 1 << 20);
        u32 unfinished = 1;
        for (u64 start = 0; unfinished != 0 && !stop.stop_requested();) {
            const Stopwatch watch;
            const u64 until = std::min(raster.max_iterations, start + std::max<u64>(iterations.size(), 512));
            device_.fill(*unfinished_, 0);
            escape_->launch(KernelDevice::shape_for(pixels), raster, static_cast<u32>(first_pixel),
                            static_cast<u32>(pixels), start, until, static_cast<u32>(smooth != nullptr),
                            orbits_, counts_, smooth != nullptr ? *smooth : *counts_, unfinished_);
            device_.read(*unfinished_, std::span(&unfinished, 1));
            iterations.record(until - start, watch.seconds());
            start = until;
        }
    }

    KernelDevice& device_;
    std::unique_ptr<Program> program_;
    std::unique_ptr<Kernel> escape_;
    std::unique_ptr<Buffer> orbits_;
    std::unique_ptr<Buffer> counts_;
    std::unique_ptr<Buffer> unfinished_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(Device& device) {
    if (auto* cpu = dynamic_cast<CpuDevice*>(&device)) return std::make_unique<CpuEngine>(*cpu);
    auto& kernels = dynamic_cast<KernelDevice&>(device);
    kernels.require_doubles("the Mandelbrot world");
    return std::make_unique<KernelEngine>(kernels);
}

}  // namespace triptych::fractal
