// What the program does on the OpenGL drivers of GPUs. These run only with gl/driver.cpp preloaded.
#include <gmock/gmock.h>

#include <bit>

#include "compute/device/gl/egl_displays.hpp"
#include "compute/device/ranking.hpp"
#include "render/context.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;

class SimulatedGl : public testing::Test {
protected:
    void SetUp() override {
        if (std::getenv("LD_PRELOAD") == nullptr) GTEST_SKIP() << "the stand-in is not loaded";
    }

    static bool is_ranked(const Workload& work) {
        const Ranking ranking =
            rank_devices("gpu", {.for_formulas = true, .estimate = [&](unsigned) { return work; }});
        return std::ranges::find(ranking, "gl", &DeviceInfo::id) != ranking.end();
    }

    ScratchFolder folder_;
    ScopedVariable cache_{"XDG_CACHE_HOME", folder_.path()};
};

TEST_F(SimulatedGl, ComputesAndSharesThoughItGivesOnlyTheVersionAskedForAndNoPbuffers) {
    const Outcome outcome = call({"selftest", "--device", "gl"});
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("gl: simulated GPU"),
                                            HasSubstr("ok       formula, drawn by shared")));
}

TEST_F(SimulatedGl, DevicesSaysWhyTheGpuThatDrawsDoesNotCompute) {
    for (const auto& [vendor, remedy] : {std::pair{"NVIDIA Corporation", "libcuda1"},
                                         {"Intel", "intel-opencl-icd"},
                                         {"AMD", "mesa-opencl-icd"}}) {
        const ScopedVariable named("GL_STAND_IN_VENDOR", vendor);
        if (std::ranges::any_of(list_devices(), &DeviceInfo::is_gpu)) GTEST_SKIP() << "a real GPU computes";
        EXPECT_THAT(call({"devices"}).out,
                    testing::ContainsRegex(std::string("draws, but does not compute.*") + remedy));
    }
}

TEST_F(SimulatedGl, IsGivenFormulasInDoublesOnlyIfItDoesNotEmulateThem) {
    EXPECT_TRUE(is_ranked({.doubles = 1e9}));
    const ScopedVariable emulating("GL_STAND_IN_DOUBLES", "emulated");
    const ScopedVariable other_gpu("GL_STAND_IN_RENDERER", "simulated integrated GPU");
    EXPECT_FALSE(is_ranked({.doubles = 1e9}));
    EXPECT_TRUE(is_ranked({.doubles = 0}));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path("triptych/speed")), {}), 2);
}

TEST_F(SimulatedGl, WithoutADisplayTheGpuThatCudaUsesComesFirst) {
    const ScopedVariable gpus("GL_STAND_IN_GPUS", "3");
    const auto first = [](std::optional<int> cuda) {
        return std::bit_cast<std::intptr_t>(gl::headless_displays(cuda).at(0));
    };
    EXPECT_EQ(first({}), 1);
    EXPECT_EQ(first(0), 3);
    EXPECT_EQ(first(1), 2);
}

}  // namespace
}  // namespace triptych::test
