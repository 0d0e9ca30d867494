// Reading, setting and writing a scene's keys.
#include <fmt/format.h>

#include "compute/scene/scene_writer.hpp"
#include "tests/support/input.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

TEST(Scene, EveryDefaultPassesItsOwnCheck) {
    for (const World& world : worlds()) {
        const Scene scene(world.schema, "scene.yaml");
        for (const Parameter& parameter : world.schema.parameters) {
            const yaml::SharedNode& value = scene.find(parameter.key);
            EXPECT_EQ(value != nullptr, !parameter.default_value.empty());
            if (value) parameter.check(*value);
        }
    }
}

TEST(Scene, AKeyInBothSpellingsIsRefused) {
    EXPECT_THAT([] { scene_from("{format: 1, kind: circuit, constants: {e: 0.07}, constants.e: 1}"); },
                refuses("input:1", "twice"));
}

TEST(Scene, SavingKeepsAFileWithCommentsAndNoOther) {
    ScratchFolder folder;
    const Scene scene = scene_from("{format: 1, kind: fractal, title: 'a \" # b'}");
    save_scene(scene, folder.path("a.yaml"));
    EXPECT_EQ(save_scene(scene, folder.path("a.yaml")), "");
    const std::string commented = folder.read("a.yaml") + "steps: 3  # measured\n";
    EXPECT_EQ(read_bytes(save_scene(scene, folder.write("a.yaml", commented)), {}), commented);
}

TEST(Scene, NestedDottedAndSetKeysAreOne) {
    Scene set = scene_from("{format: 1, kind: fractal}");
    apply_setting(set, "center.re=-1.5");
    apply_setting(set, "view={palette: Brass}");
    const std::string wanted = scene_text(set, 0);
    EXPECT_THAT(wanted, testing::HasSubstr("center.re: -1.5\n"));
    EXPECT_EQ(
        scene_text(scene_from("{format: 1, kind: fractal, center: {re: '-1.5'}, view.palette: Brass}"), 0),
        wanted);
}

TEST(Scene, FaultsAreNamedWithTheirPlace) {
    for (const auto& [text, place, cause] : std::vector<std::array<std::string, 3>>{
             {"", "input:1", "empty"},
             {"kind: fractal", "input:1", "format"},
             {"format: 2\nkind: fractal", "input:1", "format"},
             {"format: 1\nkind: fractel", "input:2", "did you mean 'fractal'"},
             {"format: 1\nkind: circuit\ntrails: 5", "input:3", "did you mean 'trials'"},
             {"format: 1\nkind: circuit\nglobal_probability: 2", "input:3", "global_probability"},
             {"format: 1\nkind: asteroids\nbox:\n  min: [0, 0]", "input:4", "[x, y, z]"},
             {"format: 1\nkind: circuit\njournal: [{step: 1, key: seed, value: 2}]", "input:3",
              "cannot change"}}) {
        EXPECT_THAT([&file = text] { scene_from(file); }, refuses(place, cause)) << text;
    }
}

TEST(Scene, TheJournalIsSavedAndANewPastDropsTheOldFuture) {
    Scene scene = scene_from("{format: 1, kind: asteroids, title: 'a: \"b\" #c'}");
    scene.record(5, {"dt", yaml::number(0.5)});
    scene.record(9, {"dt", yaml::number(2)});
    scene.record(7, {"restitution", yaml::number(0.25)});
    const Scene read = scene_from(scene_text(scene, 12));
    EXPECT_EQ(read.title(), "a: \"b\" #c");
    EXPECT_EQ(read.integer("steps"), 12);
    EXPECT_EQ(read.at(4).real("dt"), 0.1);
    EXPECT_EQ(read.at(12).real("dt"), 0.5);
    EXPECT_EQ(read.at(6).real("restitution"), 1);
    EXPECT_EQ(read.at(7).real("restitution"), 0.25);
}

}  // namespace
}  // namespace triptych::test
