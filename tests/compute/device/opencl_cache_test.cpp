#include <gtest/gtest.h>

#include "compute/device/catalog.hpp"
#include "compute/device/opencl/program_builder.hpp"
#include "compute/fractal/engine.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

class OpenClCache : public testing::Test {
protected:
    /// Builds a program and runs it. Returns the one file in the cache.
    static std::filesystem::path build() {
        const std::shared_ptr<Device> device = open_device("opencl");
        std::array<u64, 1> count{};
        fractal::make_engine(*device)->count({1, 0, 1, 10, 1, 1}, 0, count);
        EXPECT_EQ(count[0], 3);
        const std::vector<std::filesystem::path> files(
            std::filesystem::directory_iterator(opencl::cache_folder()), {});
        EXPECT_EQ(files.size(), 1);
        return files.at(0);
    }

private:
    // The driver starts first, so that its own cache does not move into a folder that goes away.
    std::shared_ptr<Device> started_ = open_device("opencl");
    ScratchFolder folder_;
    ScopedVariable cache_{"XDG_CACHE_HOME", folder_.path()};
};

TEST_F(OpenClCache, ASecondStartUsesTheBinary) {
    const std::filesystem::path file = build();
    const auto long_ago = std::filesystem::last_write_time(file) - std::chrono::hours(1);
    std::filesystem::last_write_time(file, long_ago);
    EXPECT_EQ(std::filesystem::last_write_time(build()), long_ago);
}

TEST_F(OpenClCache, ADamagedBinaryIsReplaced) {
    std::filesystem::resize_file(build(), 100);
    EXPECT_GT(std::filesystem::file_size(build()), 100);
}

}  // namespace
}  // namespace triptych::test
