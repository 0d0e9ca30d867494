#include "compute/fractal/engine/plain_counter.hpp"

#include "compute/common/pacer.hpp"
#include "compute/common/stopwatch.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"
#include "compute/fractal/engine/cpu/vector_escape.hpp"

namespace triptych::fractal {
namespace {

class CpuCounter final : public PlainCounter {
public:
    explicit CpuCounter(CpuDevice& device) : device_(device) {}

    void count(const Raster& raster, u32 first_pixel, std::span<u64> counts) override {
        device_.parallel_for(counts.size(), max_strip_pixels,
                             [&](std::size_t begin, std::size_t end, unsigned) {
                                 count_strip(raster, first_pixel + static_cast<u32>(begin),
                                             counts.subspan(begin, end - begin));
                             });
    }

private:
    CpuDevice& device_;
};

/// Works through a picture in bands of pixels and slices of iterations, so that no launch meets a watchdog.
class KernelCounter final : public PlainCounter {
public:
    explicit KernelCounter(KernelDevice& device)
        : device_(device),
          program_(device.load("compute/fractal/engine/gpu/kernels.cl")),
          escape_(program_->kernel("escape")),
          orbits_(device.allocate(band_pixels * orbit_bytes)),
          counts_(device.allocate(band_pixels * sizeof(u64))),
          unfinished_(device.allocate(sizeof(u32))) {}

    void count(const Raster& raster, u32 first_pixel, std::span<u64> counts) override {
        for (std::size_t done = 0; done < counts.size(); done += band_pixels) {
            const std::span band = counts.subspan(done, std::min(band_pixels, counts.size() - done));
            iterate_band(raster, first_pixel + done, band.size());
            device_.read(*counts_, band);
        }
    }

private:
    static constexpr std::size_t band_pixels = 1 << 20;
    static constexpr std::size_t orbit_bytes = 24;

    void iterate_band(const Raster& raster, std::size_t first_pixel, std::size_t pixels) {
        Pacer iterations(0.03, 512, 1 << 20);
        u32 unfinished = 1;
        for (u64 start = 0; unfinished != 0;) {
            const Stopwatch watch;
            const u64 until = std::min(raster.max_iterations, start + std::max<u64>(iterations.size(), 512));
            device_.fill(*unfinished_, 0);
            escape_->launch(KernelDevice::shape_for(pixels), raster, static_cast<u32>(first_pixel),
                            static_cast<u32>(pixels), start, until, orbits_, counts_, unfinished_);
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

std::unique_ptr<PlainCounter> make_plain_counter(Device& device) {
    if (auto* cpu = dynamic_cast<CpuDevice*>(&device)) return std::make_unique<CpuCounter>(*cpu);
    auto& kernels = dynamic_cast<KernelDevice&>(device);
    kernels.require_doubles("plain iteration");
    return std::make_unique<KernelCounter>(kernels);
}

}  // namespace triptych::fractal
