#include <atomic>

#include "compute/device/cpu/cpu_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/input.hpp"

namespace triptych::test {
namespace {

using Buffers = DeviceTest;
ON_EVERY_DEVICE(Buffers);

TEST_P(Buffers, HoldWhatIsFilledAndWrittenAndCountWhatIsRead) {
    const auto buffer = device_->allocate_filled(5 * sizeof(int), 0xFF);
    const std::array values{7, 8};
    device_->write(*buffer, std::span<const int>(values), 2);
    EXPECT_THAT(device_->download<int>(*buffer, 5), testing::ElementsAre(-1, -1, 7, 8, -1));
    EXPECT_EQ(device_->bytes_read_back(), 5 * sizeof(int));
}

TEST_P(Buffers, MayBeEmpty) {
    EXPECT_TRUE(device_->download<int>(*device_->upload(std::vector<int>()), 0).empty());
}

TEST(Catalog, EveryKindHasARowAndAMissingOneHasAReasonAndARemedy) {
    const std::vector<DeviceInfo> devices = list_devices();
    for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::opencl, DeviceKind::cuda})
        EXPECT_THAT(devices, testing::Contains(testing::Field(&DeviceInfo::kind, kind)));
    for (const DeviceInfo& info : devices) {
        if (info.available) continue;
        EXPECT_FALSE(info.reason.empty() || info.remedy.empty());
        EXPECT_THROW(open_device(info.id), DeviceError) << "a named device must never be replaced";
    }
}

TEST(Catalog, UnknownDevicesAreBadInput) {
    EXPECT_THAT([] { open_device("vulkan"); }, refuses("--device", "unknown device"));
    EXPECT_THAT([] { open_device("opencl:99"); }, refuses("--device", "no device"));
}

TEST(Catalog, AutoTakesAGpuOrElseTheCpuEngines) {
    const DeviceInfo info = open_device("auto")->info();
    EXPECT_TRUE(info.is_gpu || info.kind == DeviceKind::cpu);
}

TEST(CpuDevice, CoversARangeOnceAndNeverSharesAWorker) {
    CpuDevice device(3);
    std::vector<int> visits(10'001);
    std::array<std::atomic<int>, 3> busy{};
    device.parallel_for(visits.size(), 7, [&](std::size_t begin, std::size_t end, unsigned worker) {
        EXPECT_EQ(busy.at(worker)++, 0);
        for (std::size_t i = begin; i < end; ++i) ++visits[i];
        --busy.at(worker);
    });
    EXPECT_THAT(visits, testing::Each(1));
}

}  // namespace
}  // namespace triptych::test
