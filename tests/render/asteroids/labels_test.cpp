#include <gtest/gtest.h>

#include "tests/support/pictures.hpp"

namespace triptych::test {
namespace {

std::string view_of_earth(const std::string& keys) {
    return "{format: 1, kind: asteroids, planets: [earth], epoch: 2025-01-01, collisions: off, dt: 0.001, "
           "view: {center: earth, distance: 2e-4, yaw: -80, pitch: 0, " +
           keys + "}}";
}

TEST(Labels, AndTheDateAreWrittenAndCrossTheEdgesOfTiles) {
    const HeadlessContext context;
    const PictureFormat format{{400, 300}};
    const Image bare = picture_of(view_of_earth("labels: false"), format);
    EXPECT_NE(picture_of(view_of_earth("labels: true"), format).rgb, bare.rgb);
    EXPECT_NE(picture_of(view_of_earth("labels: false, date: true"), format).rgb, bare.rgb);
    const Image whole = picture_of(view_of_earth("date: true"), format);
    EXPECT_LT(mean_difference(picture_of(view_of_earth("date: true"), format, 356), whole),
              0.3 * mean_difference(bare, whole));
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace triptych::test
