#include <gtest/gtest.h>

#include "compute/circuit/engine/engine.hpp"
#include "compute/common/text.hpp"
#include "compute/common/xdg.hpp"
#include "compute/device/catalog.hpp"
#include "tests/compute/circuit/samples.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

class OpenClCache : public testing::Test {
protected:
    void SetUp() override {
        if (lower_case(device_->info().driver).find("pocl") != std::string::npos)
            GTEST_SKIP() << "PoCL has a cache of its own";
    }

    /// Builds a program and runs it. Returns the one file in the cache.
    std::filesystem::path build() {
        const circuit::CompiledCircuit compiled(
            {circuit::samples::space_from("211"), circuit::samples::base_rules(), {}, {}});
        const auto engine = circuit::make_engine(*device_, compiled, {});
        engine->advance({1, 0}, 0, 1, nullptr);
        EXPECT_EQ(engine->save()[compiled.slot_of[1]], circuit::token);
        const std::vector<std::filesystem::path> files(
            std::filesystem::directory_iterator(cache_folder() / "opencl"), {});
        EXPECT_EQ(files.size(), 1);
        return files.at(0);
    }

private:
    // The driver starts first, so that its own cache does not move into a folder that goes away.
    std::shared_ptr<Device> device_ = open_device("opencl");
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
