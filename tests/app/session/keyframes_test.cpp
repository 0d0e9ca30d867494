// Keyframes: how values move between them, and how the window sets and keeps them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/session/tweak_autosave.hpp"
#include "compute/fractal/sim/settings.hpp"
#include "compute/scene/scene_writer.hpp"
#include "tests/support/driven.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;

Scene field_with(const std::string& keys) {
    return scene_from("{format: 1, kind: asteroids, generator: {count: 200, size: 25}, " + keys + "}");
}

TEST(Keyframes, MoveEachTypeOfValueInItsOwnWay) {
    const Scene scene = field_with(R"(view: {yaw: 10, color: speed}, keyframes: [
        {step: 10, view: {yaw: 20, distance: 1, target: [0, 0, 0]}, max_rounds: 2},
        {step: 30, view.distance: 100, view.target: [2, 4, 8], view.color: size, max_rounds: 5},
        {step: 50, ease: true, view.yaw: 52}])");
    EXPECT_EQ(scene.at(5).real("view.yaw"), 15) << "from the scene's own value";
    EXPECT_EQ(scene.at(5).real("view.distance"), 1) << "which this has not";
    EXPECT_NEAR(scene.at(20).real("view.distance"), 10, 1e-12);
    EXPECT_EQ(scene.at(20).numbers("view.target"), (std::array<double, 3>{1, 2, 4}));
    EXPECT_EQ(scene.at(17).integer("max_rounds"), 3);
    EXPECT_EQ(scene.at(29).text("view.color"), "speed");
    EXPECT_EQ(scene.at(30).text("view.color"), "size");
    EXPECT_EQ(scene.at(20).real("view.yaw"), 25);
    EXPECT_EQ(scene.at(99).real("view.yaw"), 52);
    for (std::uint64_t step = 0; step < 60; step += 7)
        EXPECT_EQ(scene_text(scene_from(scene_text(scene.at(step), 0)).at(33).frozen(), 0),
                  scene_text(scene.at(33).frozen(), 0));
}

TEST(Keyframes, AFaultNamesItsPlaceAndCause) {
    for (const auto& [frames, message] : {std::pair{"{step: 1, view.yew: 3}", "did you mean 'view.yaw'"},
                                          {"{step: 1, generator.count: 3}", "starts the run again"},
                                          {"{step: 1, restitution: 3}", "from 0 to 1"},
                                          {"{step: 5, dt: 1}, {step: 4, dt: 2}", "rising order"},
                                          {"{step: 5, dt: 1}, {step: 5, dt: 2}", "two keyframes"},
                                          {"{dt: 1}", "step"},
                                          {"7", "a mapping"}}) {
        const std::string keys = "\nkeyframes: [" + std::string(frames) + "]";
        EXPECT_THAT([&] { field_with(keys); }, testing::ThrowsMessage<InputError>(testing::AllOf(
                                                   HasSubstr("input:2:"), HasSubstr(message))));
    }
}

TEST(Keyframes, OfALiveKeyActAsAJournalEntryAtEachStep) {
    const HeadlessContext context;
    for (const auto& live_key : {std::pair{"asteroids", "dt"}, {"circuit", "global_probability"}}) {
        const World& world = world_named(live_key.first);
        const char* key = live_key.second;
        const auto picture = [&](const std::string& setting) {
            Scene scene = scene_from(world.sample_scene);
            apply_setting(scene, std::string(key) + "=1");
            apply_setting(scene, setting);
            Driven driven("cpu");
            driven.open(scene_text(scene, 0));
            driven.picture_at(30);
            return driven.picture_at(20);
        };
        const Image keyed =
            picture(fmt::format("keyframes=[{{step: 2, {0}: 1}}, {{step: 5, {0}: 0.25}}]", key));
        EXPECT_EQ(keyed.rgb,
                  picture(fmt::format("journal=[{{step: 3, key: {0}, value: 0.75}}, {{step: 4, key: {0}, "
                                      "value: 0.5}}, {{step: 5, key: {0}, value: 0.25}}]",
                                      key))
                      .rgb);
        EXPECT_TRUE(differ(keyed, picture("title=plain")));
    }
}

TEST(Keyframes, AZoomKeepsItsGoalInViewAtAnyDepth) {
    const std::string deep =
        "-1.7499999999999999999999999999999999999999999999999999999999999999999999999999999123";
    for (const bool dives : {true, false}) {
        const std::array<std::string, 2> locations{"center: {re: 0.3, im: 0.4}, span: 3",
                                                   "center: {re: '" + deep + "', im: 0}, span: 1e-500"};
        const Scene scene =
            scene_from("{format: 1, kind: fractal, keyframes: [{step: 0, " + locations.at(dives ? 0 : 1) +
                       "}, {step: 100, " + locations.at(dives ? 1 : 0) + "}]}");
        const fractal::Location goal = fractal::location_at(scene.at(dives ? 100 : 0), dives ? 100 : 0);
        EXPECT_NEAR(goal.span.log10(), -500, 1e-9);
        for (std::uint64_t step = 1; step < 100; step += 7) {
            const fractal::Location now = fractal::location_at(scene.at(step), step);
            EXPECT_NEAR(now.distance_to(goal), std::hypot(2.05, 0.4) / 3, 1e-3) << step;
        }
    }
}

TEST(Keyframes, MoveAFormulasIntegersByStepsOfOne) {
    const HeadlessContext context;
    const std::string start =
        "{format: 1, kind: fractal, zoom_per_step: 1.000001, kernel: {source: 'struct Params { n: u32 } fn "
        "escape(x: f64, y: f64, m: u32, p: Params) { 9 * p.n }'}, ";
    Driven keyed("cpu");
    keyed.open(start + "keyframes: [{step: 0, params: {n: 1}}, {step: 10, params.n: 4}]}");
    Driven plain("cpu");
    plain.open(start + "params: {n: 2}}");
    EXPECT_EQ(keyed.picture_at(3).rgb, plain.picture().rgb) << keyed.notice();
}

TEST(Keyframes, AnEditOfAKeyedValueSetsAKeyframeThatUndoTakesBack) {
    const HeadlessContext context;
    Driven driven("cpu");
    driven.open(
        scene_text(field_with("keyframes: [{step: 0, view.yaw: 0, dt: 1}, {step: 8, view.yaw: 80}]"), 0));
    const Image before = driven.picture_at(4);
    driven.set("view.yaw", "-30");
    const Image after = driven.picture();
    EXPECT_TRUE(differ(before, after));
    EXPECT_THAT(driven.player().scene().keyframes().steps(), testing::ElementsAre(0, 4, 8));
    EXPECT_TRUE(driven.bench.source().has_unsaved_tweaks(driven.player().present()));

    Driven reopened("cpu");
    reopened.open(scene_text(driven.player().scene(), 4));
    EXPECT_EQ(reopened.picture_at(4).rgb, after.rgb);
    EXPECT_TRUE(driven.bench.undo());
    EXPECT_EQ(driven.picture().rgb, before.rgb);
    driven.set("dt", "2");
    EXPECT_THAT(driven.notice(), HasSubstr("follows the scene's keyframes"));
}

TEST(Keyframes, ThatAreNotSavedOutliveTheProgramUntilTheyAre) {
    ScratchFolder folder;
    const ScopedVariable data("XDG_DATA_HOME", folder.path("data"));
    folder.write("b.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n");
    const HeadlessContext context;
    Driven driven("cpu");
    driven.bench.open(folder.write(
        "a.yaml",
        "{format: 1, kind: asteroids, play: false, bodies: b.csv, keyframes: [{step: 0, view.yaw: 0}]}"));
    driven.settle();
    driven.picture_at(4);
    TweakAutosave(driven.bench).update();
    EXPECT_THAT(Autosave::orphans(), testing::IsEmpty());
    driven.set("view.yaw", "-30");
    TweakAutosave(driven.bench).update();
    ASSERT_EQ(Autosave::orphans().size(), 1);

    driven.bench.open(Autosave::orphans()[0]);
    driven.settle();
    EXPECT_THAT(driven.player().scene().keyframes().steps(), testing::ElementsAre(0, 4)) << driven.notice();
    EXPECT_TRUE(driven.bench.source().has_unsaved_tweaks(driven.player().present()));
    TweakAutosave autosave(driven.bench);
    autosave.update();
    driven.bench.save(folder.path("kept.yaml"));
    autosave.update();
    EXPECT_TRUE(std::filesystem::is_empty(folder.path("data/triptych/recovery")));
}

}  // namespace
}  // namespace triptych::test
