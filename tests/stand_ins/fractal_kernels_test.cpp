// Small cases that reach each of the Mandelbrot kernels, for a slow simulator.
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/fractal/engine.hpp"
#include "tests/support/devices.hpp"

namespace triptych::fractal {
namespace {

using FractalEveryKernel = test::DoubleDeviceTest;
ON_EVERY_DEVICE(FractalEveryKernel);

TEST_P(FractalEveryKernel, Of_fractal) {
    const Raster raster{-0.745, 0.11, 0.002, 700, 15, 10};
    std::vector<u64> found(150);
    std::vector<u64> wanted(150);
    CpuDevice cpu;
    make_engine(*device_)->count(raster, 0, found);
    make_engine(cpu)->count(raster, 0, wanted);
    EXPECT_EQ(found, wanted);
}

}  // namespace
}  // namespace triptych::fractal
