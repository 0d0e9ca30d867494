// What earlier versions saved must open whole. The files in tests/saved are never regenerated.
#include <gmock/gmock.h>

#include "compute/io/png.hpp"
#include "tests/support/driven.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace triptych::test {
namespace {

TEST(SavedFiles, EachWorldsSceneAndPictureOpenAtWhatThePictureShows) {
    const HeadlessContext context;
    constexpr Size size{160, 90};
    for (const World& world : worlds()) {
        const std::string stem = TRIPTYCH_SOURCE "/tests/saved/" + std::string(world.schema.kind) + "-1";
        const Image shown = read_png(stem + ".png", size).value();
        for (const char* extension : {".yaml", ".png"}) {
            const Scene scene = open_scene(stem + extension).scene;
            Timeline timeline(world_of(scene), scene, open_device("cpu"));
            EXPECT_FALSE(differ(TiledRenderer(timeline, scene, {size}).render(scene.integer("steps")), shown))
                << stem << extension;
        }
    }
}

// Their inputs have blank and unknown keys, a second list, `{p: 0,25}`, mixed units and an empty cell.
TEST(SavedFiles, PicturesOpenThoughTheirInputsWouldBeRefusedNow) {
    const HeadlessContext context;
    constexpr Size size{160, 90};
    for (const std::string kind : {"asteroids", "circuit"}) {
        const std::string file = TRIPTYCH_SOURCE "/tests/saved/doubtful-1/" + kind + ".png";
        const Scene scene = open_scene(file).scene;
        Timeline timeline(world_of(scene), scene, open_device("cpu"));
        EXPECT_FALSE(differ(TiledRenderer(timeline, scene, {size}).render(scene.integer("steps")),
                            read_png(file, size).value()))
            << kind;
    }
}

TEST(SavedFiles, ARunGoesOnThoughItsTableWouldBeRefusedNow) {
    const std::string saved = TRIPTYCH_SOURCE "/tests/saved/doubtful-1/";
    ScratchFolder folder;
    std::filesystem::create_directories(folder.path("out/checkpoint"));
    folder.write("out/checkpoint/field.state", read_bytes(saved + "field.state", {}));
    const auto run_into = [&](const char* out) {
        return call({"run", saved + "bodies.csv", "--out", folder.path(out), "--resume", "--steps", "12",
                     "--device", "cpu"})
            .status;
    };
    EXPECT_EQ(run_into("fresh"), 2);
    ASSERT_EQ(run_into("out"), 0);
    EXPECT_THAT(folder.read("out/bodies.csv"), testing::HasSubstr("\n1,3.905824110885"));
}

}  // namespace
}  // namespace triptych::test
