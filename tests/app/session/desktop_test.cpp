// What the window does for its user, without the window.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/session/presets.hpp"
#include "app/session/settings.hpp"
#include "app/window/system_fonts.hpp"
#include "compute/io/png.hpp"
#include "compute/scene/scene_writer.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/driven.hpp"
#include "tests/support/films.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

using testing::HasSubstr;

class Desktop : public testing::Test {
protected:
    void open_file(std::string_view text) {
        driven_.bench.open(folder_.write("scene.yaml", text));
        driven_.settle();
    }

    /// As an editor saves it, and as the frame loop then takes it in.
    void change_file(std::string_view name, std::string_view text) {
        std::filesystem::rename(folder_.write("new", text), folder_.path(name));
        std::set<std::filesystem::path> changed;
        while ((changed = driven_.bench.source().take_changed()).empty()) driven_.frame();
        driven_.bench.reload(changed);
        driven_.settle();
    }

    [[nodiscard]] const Scene& present() const { return driven_.player().present(); }
    Exporter& exporter() { return driven_.bench.exporter(); }
    void finish_recording() {
        while (exporter().recorder() != nullptr) driven_.frame();
    }

    ScratchFolder folder_;
    HeadlessContext context_;
    Driven driven_{"cpu"};
};

TEST_F(Desktop, ARecordingHasEveryFrameThatItsScenesPicturesHave) {
    for (const World& world : worlds()) {
        SCOPED_TRACE(world.schema.kind);
        driven_.open(world.sample_scene);
        driven_.set("steps_per_frame", "2");
        if (world.schema.kind == "asteroids") driven_.set("view.smooth", "on");
        const std::string frames = folder_.path(world.schema.kind);
        exporter().start_recording({frames + "/%d.png", {51, 37}, 30, 12});
        driven_.player().play();
        // Neither the window's size nor a slow frame loop matters.
        for (int iteration = 0; exporter().recorder() != nullptr; ++iteration) {
            driven_.bench.update({40 + iteration % 7, 30});
            std::this_thread::sleep_for(std::chrono::milliseconds(iteration % 5 == 0 ? 5 : 0));
        }
        EXPECT_THAT(driven_.notice(), HasSubstr(", 7 frames"));
        for (std::uint64_t frame = 0; frame < 7; ++frame) {
            const std::string file = fmt::format("{}/{}.png", frames, frame);
            const Scene scene = open_scene(file).scene;
            ASSERT_EQ(scene.integer("steps"), 2 * frame);
            Timeline timeline(world_of(scene), scene, open_device("cpu"));
            EXPECT_EQ(read_png(file, {51, 37}).value().rgb,
                      TiledRenderer(timeline, scene, {{51, 37}}).render(2 * frame).rgb);
        }
    }
}

TEST_F(Desktop, APausedRecordingTakesOneFrameForEachChangeAndPlaysWhenStopped) {
    driven_.open(world_named("asteroids").sample_scene);
    exporter().start_recording({folder_.path("a.mp4"), driven_.size});
    for (std::uint64_t frames = 1; frames <= 4; ++frames) {
        while (exporter().recorder()->frames() < frames) driven_.bench.update(driven_.size);
        for (int idle = 0; idle < 20; ++idle) driven_.bench.update(driven_.size);
        ASSERT_EQ(exporter().recorder()->frames(), frames);
        driven_.set("view.yaw", std::to_string(20 * frames));
    }
    exporter().recorder()->stop();
    finish_recording();
    EXPECT_EQ(frames_in(folder_.path("a.mp4"), driven_.size).size(), 4);
}

TEST_F(Desktop, AnExportHasTheWindowsFramingAndLeavesTheRunAsItWas) {
    driven_.size = {64, 96};  // a default camera fits this otherwise than a wide picture
    for (const World& world : worlds()) {
        SCOPED_TRACE(world.schema.kind);
        driven_.open(world.sample_scene);
        if (world.schema.kind == "asteroids") driven_.set("view.smooth", "on");
        const Image shown = driven_.picture_at(3);
        exporter().start_picture(folder_.path("a.png"), {{128, 96}});
        EXPECT_EQ(driven_.picture().rgb, shown.rgb);
        EXPECT_THAT(driven_.notice(), HasSubstr("Saved"));

        Driven reopened("cpu");
        reopened.size = driven_.size;
        reopened.bench.open(folder_.path("a.png"));
        EXPECT_FALSE(differ(reopened.picture(), shown));
        reopened.size = {128, 96};
        EXPECT_FALSE(differ(reopened.picture(), read_png(folder_.path("a.png"), {128, 96}).value()));
    }
}

TEST_F(Desktop, ACancelledExportLeavesTheEarlierFile) {
    driven_.open(world_named("fractal").sample_scene);
    exporter().start_picture(folder_.write("a.png", "first"), {{30'000, 30'000}});
    for (int iteration = 0; iteration < 5; ++iteration) driven_.frame();
    exporter().cancel_picture();
    EXPECT_TRUE(differ(driven_.picture_at(0), driven_.picture_at(2)));
    EXPECT_EQ(folder_.read("a.png"), "first");
}

TEST_F(Desktop, AnEditOnDiskAppliesLiveAndABrokenOneLeavesTheRun) {
    const std::string start = "format: 1\nkind: asteroids\nplay: false\nbodies: b.csv\n";
    folder_.write("b.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n");
    open_file(start);
    driven_.picture_at(5);
    driven_.set("view.exposure", "2");

    change_file("scene.yaml", start + "restitution: 0.5\n");
    EXPECT_EQ(std::tuple(driven_.step(), present().real("restitution"), present().real("view.exposure")),
              std::tuple(5, 0.5, 2));
    change_file("scene.yaml", start + "restitution: [\n");
    EXPECT_THAT(driven_.notice(), HasSubstr("scene.yaml:"));
    change_file("scene.yaml", start + "restitution: 0.5\n");
    EXPECT_EQ(driven_.notice(), "");

    change_file("b.csv", "x,y,z,vx,vy,vz\n0,0,nonsense,1,0,0\n");
    EXPECT_THAT(driven_.notice(), HasSubstr("b.csv:2"));
    EXPECT_EQ(driven_.step(), 5);
    change_file("b.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n5,0,0,0,0,0\n");
    EXPECT_EQ(std::pair(driven_.step(), present().real("view.exposure")), std::pair(std::uint64_t{0}, 2.0));
    EXPECT_EQ(driven_.player().view().facts(driven_.player().draw_context({1, 1}), {})[0].value, "2");

    driven_.bench.edit({{"keyframes", present().keyframes().with(3, {{"view.yaw", yaml::number(1)}})}});
    change_file("scene.yaml", start + "keyframes: [{step: 9, view.yaw: 2}]\n");
    EXPECT_THAT(driven_.notice(), HasSubstr("unsaved ones here"));
    EXPECT_TRUE(driven_.bench.undo());

    change_file("scene.yaml", world_named("fractal").sample_scene);
    EXPECT_EQ(present().schema().kind, "fractal");
}

TEST_F(Desktop, SaveWritesWhatWasTweakedAndFindsTheInputsFromAnotherFolder) {
    folder_.write("b.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n");
    folder_.write("k.kernel", "fn escape(x: f64, y: f64, most: u32) { 20 + 9 * x }");
    std::filesystem::create_directory(folder_.path("sub"));
    for (const auto& [keys, key, line] :
         {std::tuple{"kind: asteroids, bodies: b.csv", "restitution", "bodies: b.csv\n"},
          {"kind: fractal, kernel: k.kernel", "view.offset", "kernel: k.kernel\n"}}) {
        open_file(fmt::format("{{format: 1, play: false, {}}}", keys));
        driven_.picture_at(4);
        driven_.set(key, "0.25");
        const Image shown = driven_.picture_at(present().schema().steps_move_camera ? 4 : 0);
        driven_.set(key, "0.25");
        EXPECT_FALSE(driven_.bench.source().may_save_over());
        driven_.bench.save(folder_.path("sub/saved.yaml"));
        EXPECT_THAT(folder_.read("sub/saved.yaml"),
                    testing::AllOf(HasSubstr(std::string(key) + ": 0.25\n"), HasSubstr(line),
                                   HasSubstr("folder: ..\n")));
        EXPECT_FALSE(driven_.bench.source().has_unsaved_tweaks(present()));
        driven_.set(key, "0.5");
        EXPECT_TRUE(driven_.bench.source().has_unsaved_tweaks(present()));

        EXPECT_FALSE(driven_.bench.source().is_changed_on_disk());
        std::filesystem::last_write_time(folder_.path("sub/saved.yaml"), {});
        EXPECT_TRUE(driven_.bench.source().is_changed_on_disk());
        driven_.bench.open(folder_.path("sub/saved.yaml"));
        EXPECT_FALSE(differ(driven_.picture(), shown));
    }
}

TEST_F(Desktop, AnyTweaksAndAsManyUndosRestoreTheStart) {
    for (const World& world : worlds()) {
        driven_.open(world.sample_scene);
        const Presets presets(world.schema, folder_.path("none"));
        ASSERT_GE(presets.all().size(), 3);
        std::vector<std::string> states{scene_text(present(), 0)};
        Dice dice(1);
        for (int iteration = 0; iteration < 12; ++iteration) {
            std::vector<Edit> edits = Presets::edits_of(presets.all()[dice.below(presets.all().size())]);
            edits.push_back({"steps_per_frame", yaml::number(iteration + 2)});
            if (world.schema.kind == "circuit" && iteration % 4 == 0)
                edits.push_back({"seed", yaml::number(iteration + 2)});
            driven_.bench.tweaks().end_gesture();
            driven_.bench.edit(edits);
            driven_.settle();
            ASSERT_EQ(driven_.notice(), "");
            states.push_back(scene_text(present(), 0));
        }
        for (std::size_t state = states.size() - 1; state-- != 0;) {
            ASSERT_TRUE(driven_.bench.undo());
            driven_.settle();
            ASSERT_EQ(scene_text(present(), 0), states[state]);
        }
        EXPECT_FALSE(driven_.bench.undo());
        while (driven_.bench.redo()) driven_.settle();
        EXPECT_EQ(scene_text(present(), 0), states.back());
    }
}

TEST_F(Desktop, AnUndoneChangeToACircuitsRunDoesNotComeBackWithItsStep) {
    driven_.open(world_named("circuit").sample_scene);
    const Image plain = driven_.picture_at(40);
    driven_.picture_at(10);
    driven_.set("global_probability", "0.1");
    const Image tweaked = driven_.picture_at(40);
    ASSERT_TRUE(driven_.bench.undo());
    driven_.settle();
    EXPECT_EQ(std::pair(driven_.step(), present().real("global_probability")),
              std::pair(std::uint64_t{10}, 0.5));
    EXPECT_EQ(driven_.picture_at(40).rgb, plain.rgb);
    ASSERT_TRUE(driven_.bench.redo());
    driven_.settle();
    EXPECT_EQ(driven_.picture_at(40).rgb, tweaked.rgb);
}

TEST(Tweaks, TakeTurnsWithAnEditorsOwnHistory) {
    const Scene scene = scene_from(world_named("circuit").sample_scene);
    Tweaks tweaks;
    tweaks.set_editor_depth(1);
    for (const char* value : {"0.1", "0.2"})
        tweaks.note(scene, {{"global_probability", yaml::scalar(value)}}, 0);
    tweaks.set_editor_depth(2);
    EXPECT_TRUE(tweaks.undo().edits.empty());
    tweaks.set_editor_depth(1);
    EXPECT_EQ(tweaks.undo().edits.size(), 1);
    EXPECT_TRUE(tweaks.undo().edits.empty()) << "a drag is one tweak";
    tweaks.set_editor_depth(0);
    EXPECT_TRUE(tweaks.redo().edits.empty());
    tweaks.set_editor_depth(1);
    EXPECT_EQ(tweaks.redo().edits.at(0).value->text, "0.2");
}

TEST(Presets, TheUsersOwnComeBackUnderAnyName) {
    const ScratchFolder folder;
    const std::string name = "../a: ## %s 漢";
    Presets(world_named("fractal").schema, folder.path())
        .add(scene_from("{format: 1, kind: fractal, span: 1, view.relief: 0.75}"), name);
    Presets presets(world_named("fractal").schema, folder.path());
    EXPECT_EQ(presets.all().back().title(), name);
    EXPECT_EQ(presets.all().back().real("view.relief"), 0.75);
    EXPECT_FALSE(presets.all().back().is_given("span"));
    presets.remove(presets.all().size() - 1);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Settings, ComeBackAndABadFileIsSetAsideOrLeftAlone) {
    ScratchFolder folder;
    const std::string path = folder.path("settings.yaml");
    Settings wanted{.window = Size{700, 500},
                    .panel_zoom = 1.25,
                    .bits = 16,
                    .film_format = FilmFormat::gif,
                    .film_size = Size{3, 5},
                    .film_folder = "/a: #b"};
    for (int file = 0; file < 40; ++file) wanted.note_opened(fmt::format("/漢 [{}].yaml", file % 20));
    SettingsFile(path).settings = wanted;
    EXPECT_EQ(SettingsFile(path).settings, wanted);

    folder.write("settings.yaml", "format: 2\n");
    SettingsFile(path).settings = wanted;
    EXPECT_EQ(folder.read("settings.yaml"), "format: 2\n");
    folder.write("settings.yaml", "format: 1\nwindow: [0, 0]\n");
    EXPECT_THAT(SettingsFile(path).warning, HasSubstr("settings.yaml:2:"));
    EXPECT_THAT(folder.read("settings.yaml.damaged"), HasSubstr("window"));
}

TEST(Settings, OfFormatOneStillOpen) {
    const Settings settings = Settings::read(TRIPTYCH_SOURCE "/tests/saved/settings-1.yaml");
    EXPECT_EQ(std::tuple(settings.recent.size(), settings.window, settings.film_format),
              std::tuple(2, Size{1300, 800}, FilmFormat::webm));
}

TEST(Parameters, EachInThePanelHasHelpAndEachAmountAUnit) {
    for (const World& world : worlds()) {
        for (const Parameter& parameter : world.schema.parameters) {
            const bool is_amount = parameter.type == Parameter::Type::real || parameter.slider.max != 0;
            EXPECT_FALSE(parameter.help.empty() ||
                         (!parameter.label.empty() && is_amount && parameter.unit.empty()))
                << parameter.key;
        }
    }
}

TEST(SystemFonts, HaveOneForJapaneseAndNoneForWhatIsNoCharacter) {
    const SystemFonts fonts;
    EXPECT_FALSE(fonts.find(0x0378));
    if (!fonts.find(U'漢')) GTEST_SKIP() << "the system has no font for Chinese or Japanese";
    EXPECT_NE(fonts.find(U'漢'), fonts.find(U'a'));
}

}  // namespace
}  // namespace triptych::test
