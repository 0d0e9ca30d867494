// The program runs in a process of its own here, since giving up on a step ends that.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/devices.hpp"
#include "tests/support/driven.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;

/// A scene whose fourth step takes hours.
constexpr std::string_view stalling_scene =
    "{format: 1, kind: asteroids, generator: {count: 8000}, box: {min: [0, 0, 0], max: [70, 70, 70]}, steps: "
    "9, "
    "journal: [{step: 3, key: dt, value: 1e6}]}";

class Stopping {
protected:
    /// Starts the program, waits until the shell's `condition` holds and a second more, and does `then`, for
    /// which `$!` is the process. Returns its status as a shell tells it.
    int stop(const std::string& arguments, std::string_view condition, std::string_view then,
             std::string_view launcher = "") {
        folder_.write("scene.yaml", stalling_scene);
        const std::string script = fmt::format(
            "cd '{}'; {} '{}' {} >/dev/null 2>errors & until {} || ! kill -0 $!; do sleep 0.1; done "
            "2>/dev/null; sleep 1; {}; wait $! 2>/dev/null",
            folder_.path(), launcher, TRIPTYCH_PROGRAM, arguments, condition, then);
        return WEXITSTATUS(std::system(script.c_str()));
    }

    static constexpr std::string_view has_three_steps = "grep -q ^3, out/totals.csv";
    ScratchFolder folder_;
};

class LongStep : public testing::Test, protected Stopping {};
class LongStepOnDevice : public DeviceTest, protected Stopping {};
// A simulated driver would take hours for the first three steps.
INSTANTIATE_TEST_SUITE_P(Devices, LongStepOnDevice, testing::ValuesIn(device_ids()), name_of_device);

TEST_P(LongStepOnDevice, IsGivenUpAndTheStepBeforeItIsSaved) {
    ASSERT_EQ(stop("run scene.yaml --out out --totals-every 1 --device " + GetParam(), has_three_steps,
                   "kill -HUP $!"),
              1);
    EXPECT_THAT(folder_.read("errors"), HasSubstr("stopped at step 3, which is saved"));
    for (const char* out : {"out", "unbroken"})
        ASSERT_TRUE(succeeds({"run", folder_.path("scene.yaml"), "--out", folder_.path(out), "--steps", "3",
                              "--resume", "--totals-every", "1", "--device", GetParam()}));
    for (const std::string name : {"bodies.csv", "totals.csv"})
        EXPECT_TRUE(folder_.read("out/" + name) == folder_.read("unbroken/" + name)) << name;
}

TEST_F(LongStep, ASecondSignalEndsTheProgramAtOnceAndNohupHolds) {
    EXPECT_EQ(stop("run scene.yaml --out out --totals-every 1 --device cpu", has_three_steps,
                   "kill -HUP $!; sleep 0.3; kill -INT $!; sleep 0.3; kill -TERM $!", "nohup"),
              128 + SIGTERM);
}

TEST_F(LongStep, AFilmKeepsItsFrames) {
    ASSERT_EQ(stop("render scene.yaml -o %d.png --size 16x16 --device cpu", "[ -e 3.png ]", "kill -TERM $!"),
              1);
    EXPECT_THAT(folder_.read("errors"), HasSubstr("stopped with 4 frames"));
}

TEST_F(LongStep, EndsWhenTheWindowOpensAnotherScene) {
    const HeadlessContext context;
    Driven driven("cpu");
    driven.open(stalling_scene);
    driven.picture_at(3);
    driven.player().go_to(4);
    driven.frame();
    ASSERT_TRUE(driven.player().is_working());
    driven.open(worlds()[0].sample_scene);
    EXPECT_EQ(driven.notice(), "");
}

}  // namespace
}  // namespace triptych::test
