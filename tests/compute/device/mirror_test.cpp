#include <random>

#include "compute/device/mirror/host_mirror.hpp"
#include "tests/support/devices.hpp"

namespace triptych::test {
namespace {

using Mirror = DeviceTest;
ON_EVERY_DEVICE(Mirror);

TEST_P(Mirror, FollowsTheDeviceAndCopiesOnlyWhatChanged) {
    constexpr std::size_t size = 300'001;
    std::mt19937 dice(1);
    HostMirror mirror(*device_, size);
    std::vector<std::byte> wanted(size);
    std::vector<std::byte> host(size, std::byte{7});
    std::vector<std::byte> flushed = host;  // gets only the ranges that are reported
    for (const std::size_t at : {size - 1, std::size_t{0}, std::size_t{4095}, dice() % size}) {
        wanted[at] = static_cast<std::byte>(1 + dice() % 255);
        device_->write<std::byte>(mirror.buffer(), wanted);
        const std::uint64_t before = device_->bytes_read_back();
        for (const auto [offset, bytes] : mirror.update(host, size))
            std::copy_n(&host[offset], bytes, &flushed[offset]);
        ASSERT_TRUE(flushed == wanted) << at;
        if (device_->info().kind == DeviceKind::cpu) continue;
        EXPECT_LT(device_->bytes_read_back() - before, 5000);
    }
}

}  // namespace
}  // namespace triptych::test
