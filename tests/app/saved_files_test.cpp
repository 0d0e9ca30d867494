// What earlier versions saved must open whole. The files in tests/saved are never regenerated.
#include <gmock/gmock.h>

#include "app/export/png.hpp"
#include "tests/support/driven.hpp"

namespace triptych::test {
namespace {

TEST(SavedFiles, EachWorldsSceneAndPictureOpenAtWhatThePictureShows) {
    const HeadlessContext context;
    constexpr Size size{160, 90};
    for (const World& world : worlds()) {
        const std::string stem = TRIPTYCH_SOURCE "/tests/saved/" + std::string(world.kind) + "-1";
        const Image shown = read_png(stem + ".png", size).value();
        for (const char* extension : {".yaml", ".png"}) {
            const Scene scene = open_scene(stem + extension).scene;
            Timeline timeline(scene, open_device("cpu"));
            EXPECT_FALSE(differ(Photographer(timeline, scene, {size}).take(scene.whole("steps")), shown))
                << stem << extension;
        }
    }
}

}  // namespace
}  // namespace triptych::test
