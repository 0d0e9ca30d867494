#include "compute/fractal/engine/plain_counter.hpp"

#include <complex>

#include "compute/device/cpu/cpu_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/vector_targets.hpp"

namespace triptych::fractal {
namespace {

/// The plain reference: no vectors and no shortcuts.
u64 plain_count(const Raster& raster, u32 pixel) {
    const u32 row = pixel / raster.width;
    const std::complex<double> c(
        raster.centre_re + raster.step * (pixel % raster.width + 0.5 - raster.width / 2.0),
        raster.centre_im + raster.step * (raster.height / 2.0 - row - 0.5));
    std::complex<double> z;
    const auto squared = [&] { return z.real() * z.real() + z.imag() * z.imag(); };
    u64 count = 0;
    for (; count < raster.max_iterations && squared() <= 4; ++count) z = z * z + c;
    return count;
}

/// Near the cusp, the necks, a spiral, the tip and a small copy of the set, where shortcuts go wrong.
Raster random_raster(u64 seed) {
    test::Dice dice(seed);
    const auto [re, im] = dice.one_of<std::pair<double, double>>(
        {{0.25, 0}, {-0.75, 0}, {-1.25, 0}, {-0.745, 0.11}, {-2, 0}, {-1.755, 0}, {-0.12, 0.75}});
    return {re,
            im,
            std::pow(10, dice.between(-5, -0.5)),
            dice.one_of<u64>({1, 2, 15, 16, 17, 100, 700, 1500}),
            1 + dice.below(70),
            1 + dice.below(40)};
}

void expect_plain_results(Device& device, u64 seeds) {
    const std::unique_ptr<PlainCounter> counter = make_plain_counter(device);
    for (u64 seed = 0; seed < seeds; ++seed) {
        const Raster raster = random_raster(seed);
        const u32 pixels = raster.width * raster.height;
        const u32 first = pixels / 7;
        std::vector<u64> counts(pixels - first);
        counter->count(raster, first, counts);
        for (u32 pixel = first; pixel < pixels; ++pixel)
            ASSERT_EQ(counts[pixel - first], plain_count(raster, pixel))
                << "seed " << seed << ", pixel " << pixel;
    }
}

using PlainCounts = test::DoubleDeviceTest;
ON_EVERY_DEVICE(PlainCounts);

TEST_P(PlainCounts, AreThoseOfTheDefinition) {
    expect_plain_results(*device_, test::seeds(60));
}

TEST_P(PlainCounts, HoldInTheEdgeCasesOfTheDefinition) {
    constexpr u64 beyond_32_bits = u64{1} << 33;
    const std::unique_ptr<PlainCounter> counter = make_plain_counter(*device_);
    // -2 and i stay bounded for ever, and only the search for cycles ends them in time.
    for (const auto& [re, im, wanted] :
         std::vector<std::tuple<double, double, u64>>{{3, 0, 1},
                                                      {2, 0, 2},
                                                      {1e9, 1e9, 1},
                                                      {0, 0, beyond_32_bits},
                                                      {-2, 0, beyond_32_bits},
                                                      {0, 1, beyond_32_bits}}) {
        std::array<u64, 1> count{};
        counter->count({re, im, 1, beyond_32_bits, 1, 1}, 0, count);
        EXPECT_EQ(count[0], wanted) << re << ", " << im;
    }
}

TEST(FractalVectors, EveryInstructionSetGivesThePlainCounts) {
    CpuDevice device;
    test::on_every_vector_target([&] { expect_plain_results(device, 30); });
}

}  // namespace
}  // namespace triptych::fractal
