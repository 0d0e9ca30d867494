// The estimates, the choices and the advice behind `auto`.
#include <gmock/gmock.h>

#include "compute/device/advice.hpp"
#include "compute/device/ranking.hpp"
#include "compute/device/workload.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;
using testing::Optional;

constexpr Speed gaming{7.5e12, 7.5e12 / 64};
constexpr Speed computing{7.5e12, 7.5e12 / 2};

TEST(Workload, PaysForSlowDoublesOnlyWhereNothingReplacesThem) {
    const Workload strict{.operations = 0, .doubles = 1e12, .launches = 0};
    Workload lenient = strict;
    lenient.floats_per_double = 1;
    EXPECT_GT(strict.gpu_seconds(gaming), 10 * strict.gpu_seconds(computing));
    EXPECT_GT(strict.gpu_seconds(gaming), 20 * lenient.gpu_seconds(gaming));
    EXPECT_EQ(lenient.gpu_seconds({gaming.floats, 0}), lenient.gpu_seconds(gaming));
}

TEST(Speed, TellsSlowDoublesFromEmulatedOnes) {
    EXPECT_FALSE(computing.has_slow_doubles());
    EXPECT_TRUE(gaming.has_slow_doubles() && !gaming.emulates_doubles());
    EXPECT_TRUE((Speed{1e12, 4e9}.emulates_doubles()));
    EXPECT_TRUE((Speed{1e12, 0}.has_slow_doubles() && !Speed{1e12, 0}.emulates_doubles()));
}

TEST(IdleGpu, IsExplainedByItsOwnDriverOrElseByItsVendor) {
    const DeviceInfo old_driver{
        .kind = DeviceKind::opencl, .vendor = "AMD", .reason = "only 1.1", .is_gpu = true};
    const DeviceInfo working{.kind = DeviceKind::cuda, .available = true, .is_gpu = true};
    EXPECT_THAT(explain_idle_gpu("AMD", "Radeon", {old_driver}), Optional(HasSubstr("only 1.1")));
    EXPECT_THAT(explain_idle_gpu("Intel", "Mesa Xe", {old_driver}), Optional(HasSubstr("intel-opencl-icd")));
    EXPECT_THAT(explain_idle_gpu("Mesa", "NV137", {}), Optional(HasSubstr("nvidia-driver")));
    EXPECT_FALSE(explain_idle_gpu("Intel", "Mesa Xe", {working}));
    EXPECT_FALSE(explain_idle_gpu("Mesa", "llvmpipe (LLVM 15)", {}));
}

TEST(Ranking, OfEqualGpusTheOneThatDrawsIsTakenAndElseEachRankTakesItsOwn) {
    std::vector<DeviceInfo> gpus{{.id = "cuda:0"}, {.id = "cuda:1"}};
    EXPECT_EQ(choose_among_equals(gpus, 1).id, "cuda:1");
    EXPECT_EQ(choose_among_equals(gpus, 2).id, "cuda:0");
    gpus[1].draws = true;
    EXPECT_EQ(choose_among_equals(gpus, 0).id, "cuda:1");
}

TEST(Ranking, TheProcessorReplacesAnyDeviceButItself) {
    EXPECT_EQ(suggest_replacement({.kind = DeviceKind::cuda, .id = "cuda:0"}, {}), "cpu");
    EXPECT_EQ(suggest_replacement({.kind = DeviceKind::cpu, .id = "cpu"}, {}), std::nullopt);
}

}  // namespace
}  // namespace triptych::test
