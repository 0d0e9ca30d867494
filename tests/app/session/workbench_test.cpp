// Playing, editing and replacing a scene, and switching its device.
#include <gmock/gmock.h>

#include "tests/support/driven.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

class WorkbenchTest : public testing::Test {
protected:
    static constexpr std::string_view gas =
        "{format: 1, kind: asteroids, dt: 1, generator: {count: 300, size: 30}}";

    HeadlessContext context_;
    Driven driven_{"cpu"};
    ScratchFolder folder_;
};

TEST_F(WorkbenchTest, EveryWorldPlaysPausesStepsAndResets) {
    for (const World& world : worlds()) {
        SCOPED_TRACE(world.schema.kind);
        driven_.open(world.sample_scene);
        const Image start = driven_.picture();
        driven_.set("steps_per_frame", "3");
        driven_.player().play();
        while (driven_.step() < 6) driven_.frame();
        driven_.player().pause();
        const Image paused = driven_.picture();
        const std::uint64_t step = driven_.step();
        EXPECT_EQ(step % 3, 0);
        EXPECT_TRUE(differ(paused, start));

        driven_.picture_at(step + 1);
        EXPECT_EQ(driven_.step(), step + 1);
        EXPECT_EQ(driven_.picture_at(step).rgb, paused.rgb);
        driven_.player().rewind();
        EXPECT_EQ(driven_.picture().rgb, start.rgb);
        EXPECT_EQ(driven_.notice(), "");
    }
}

TEST_F(WorkbenchTest, APictureReopensAfterLiveChanges) {
    const ScopedVariable pictures("XDG_PICTURES_DIR", folder_.path());
    driven_.open(gas);
    const Image untouched = driven_.picture_at(9);
    driven_.picture_at(4);
    driven_.set("dt", "0.3");
    driven_.set("restitution", "0.2");
    const Image tweaked = driven_.picture_at(9);
    EXPECT_TRUE(differ(tweaked, untouched));
    driven_.set("view.yaw", "10");
    const Image turned = driven_.picture();
    for (int count = 0; count < 2; ++count) {
        driven_.bench.exporter().take_screenshot(driven_.player());
        driven_.settle();
    }
    EXPECT_TRUE(std::filesystem::exists(folder_.path("triptych-asteroids-step9-2.png")))
        << "the first was overwritten";

    Driven other("cpu");
    other.bench.open(folder_.path("triptych-asteroids-step9.png"));
    EXPECT_EQ(other.picture().rgb, turned.rgb);
}

TEST_F(WorkbenchTest, BadInputGivesAMessageAndKeepsTheRunningScene) {
    driven_.open(gas);
    const Image before = driven_.picture_at(3);
    const auto expect_kept = [&](const std::string& message) {
        EXPECT_EQ(driven_.picture().rgb, before.rgb);
        EXPECT_THAT(driven_.notice(), testing::HasSubstr(message));
    };
    driven_.bench.open(folder_.write("typo.yaml", "format: 1\nkind: fractal\nspam: 1"));
    expect_kept("typo.yaml:3");
    folder_.write("bodies.csv", "x,y,z,vx,vy,vz\n1,2,3,4,5,six\n");
    driven_.bench.open(folder_.write("table.yaml", "{format: 1, kind: asteroids, bodies: bodies.csv}"));
    expect_kept("bodies.csv:2");
    driven_.set("dt", "fast");
    expect_kept("dt");
    driven_.set("generator.count", "100000");
    expect_kept("fit");
    driven_.bench.switch_device("opencl:99");
    expect_kept("opencl:99");
}

TEST_F(WorkbenchTest, AZoomStopsAtTheLeastSpanAndSaysSo) {
    driven_.open("{format: 1, kind: fractal, span: 3e-99996, zoom_per_step: 10, max_iterations: 20}");
    driven_.player().play();
    driven_.settle();
    EXPECT_EQ(driven_.step(), 4);
    EXPECT_THAT(driven_.player().limit_note(), testing::HasSubstr("1e-100000"));
}

TEST_F(WorkbenchTest, ChangingTheZoomsSpeedKeepsTheViewAndResetKeepsThePlace) {
    driven_.open(world_named("fractal").sample_scene);
    driven_.set("span", "0.5");
    const Image start = driven_.picture();
    const Image zoomed = driven_.picture_at(6);
    driven_.player().rewind();
    EXPECT_EQ(driven_.picture().rgb, start.rgb);
    driven_.picture_at(6);
    driven_.set("zoom_per_step", "1.1");
    EXPECT_FALSE(differ(driven_.picture(), zoomed));
}

TEST_F(WorkbenchTest, ADraftIsCompletedBeforeItIsSaved) {
    const ScopedVariable pictures("XDG_PICTURES_DIR", folder_.path());
    driven_.open(world_named("fractal").sample_scene);
    driven_.player().play();
    while (driven_.step() < 2) driven_.frame();
    EXPECT_TRUE(driven_.bench.exporter().take_screenshot(driven_.player()));
    EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
    driven_.settle();
    EXPECT_TRUE(std::filesystem::exists(
        folder_.path("triptych-fractal-step" + std::to_string(driven_.step()) + ".png")));
}

TEST_F(WorkbenchTest, ADeviceThatWasJustChosenIsKeptForTheNextScene) {
    driven_.open(world_named("fractal").sample_scene);
    driven_.bench.switch_device("opencl:0");
    EXPECT_EQ(driven_.player().destination(), "opencl:0");
    driven_.open(world_named("circuit").sample_scene);
    EXPECT_EQ(driven_.bench.device().id, "opencl:0");
    EXPECT_FALSE(driven_.player().destination());
}

TEST_F(WorkbenchTest, ADeviceThatIsPickedWhileASceneIsRankedAppliesToThatScene) {
    Driven driven("auto");
    driven.open(gas);
    // Nothing collects the ranking before the next update, however quickly it ends.
    driven.bench.open(folder_.write("a.yaml", "{format: 1, kind: fractal, play: false, title: Next}"));
    driven.bench.switch_device("opencl:0");
    driven.settle();
    EXPECT_EQ(driven.player().present().title(), "Next");
    EXPECT_EQ(driven.player().device().id, "opencl:0");
}

TEST_F(WorkbenchTest, PickingADeviceNeitherDropsALoadingSceneNorPassesOverTheRunningOne) {
    const std::string next = folder_.write("a.yaml", "{format: 1, kind: fractal, play: false, title: Next}");
    driven_.open(gas);
    driven_.bench.open(next);
    driven_.bench.switch_device("auto");
    driven_.settle();
    EXPECT_EQ(driven_.player().present().title(), "Next");

    driven_.bench.open(next);
    driven_.bench.switch_device("opencl:0");
    driven_.bench.cancel_loading();
    driven_.settle();
    EXPECT_EQ(driven_.bench.device().id, "opencl:0");
}

TEST_F(WorkbenchTest, TheWheelZoomsAtTheCursor) {
    const auto pointed_at = [&](const std::string& fact) {
        const std::vector<Fact> facts =
            driven_.player().view().facts(driven_.player().draw_context(driven_.size), ViewOffset{0.4, -0.2});
        return std::stod(std::ranges::find(facts, fact, &Fact::name)->value);
    };
    for (const auto& [kind, fact] : {std::pair{"fractal", "Cursor, real"}, {"circuit", "Cursor"}}) {
        driven_.open(world_named(kind).sample_scene);
        const Image before = driven_.picture();
        const double point = pointed_at(fact);
        driven_.bench.edit(driven_.player().view().navigate(driven_.player().draw_context(driven_.size),
                                                            {.cursor = {0.4, -0.2}, .drag = {}, .wheel = 3}));
        EXPECT_TRUE(differ(driven_.picture(), before));
        EXPECT_NEAR(pointed_at(fact), point, 1e-4);
        driven_.bench.reset_view();
        EXPECT_EQ(driven_.picture().rgb, before.rgb);
    }
}

}  // namespace
}  // namespace triptych::test
