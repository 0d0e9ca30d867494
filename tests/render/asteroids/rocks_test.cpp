#include <gtest/gtest.h>

#include "tests/support/pictures.hpp"

namespace triptych::test {
namespace {

/// More bodies are near enough for a mesh than there is room for.
constexpr std::string_view crowd =
    "{format: 1, kind: asteroids, generator: {count: 12000, size: 60}, view: {distance: 70, body_scale: "
    "3}}";

TEST(Rocks, AreDrawnWithoutWaitingForAQueryAndLookTheSameOnPlainOpenGl) {
    const HeadlessContext context;
    if (GLAD_GL_ARB_query_buffer_object == 0) GTEST_SKIP() << "the driver has no query buffers";
    static int waits = 0;
    static const auto real = glGetQueryObjectuiv;
    glGetQueryObjectuiv = [](GLuint query, GLenum what, GLuint* result) {
        GLint buffer = 0;
        glGetIntegerv(GL_QUERY_BUFFER_BINDING, &buffer);
        waits += static_cast<int>(buffer == 0);
        real(query, what, result);
    };
    const auto picture = [] { return picture_of(crowd, {{400, 300}}); };
    const Image unstalled = picture();
    EXPECT_EQ(waits, 0);
    GLAD_GL_ARB_query_buffer_object = 0;
    EXPECT_TRUE(picture().rgb == unstalled.rgb);
    EXPECT_GT(waits, 0);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

/// One rock above a floor, which fills the picture.
std::string rock_over_floor(std::string_view generator, std::string_view view) {
    return "{format: 1, kind: asteroids, generator: {shape: pile, count: 1, center: [0, 0, 2], " +
           std::string(generator) +
           "}, box: {min: [-50, -50, 0], max: [50, 50, 9]}, gravity: {uniform: [0, 0, -1e-9]}, friction: "
           "0.5, "
           "dt: 1, view: {target: [0, 0, 0], distance: 16, yaw: -90, pitch: 90, sun: [1, 0, 0.6], " +
           std::string(view) + "}}";
}

TEST(Rocks, TurnWithTheirTrueSpin) {
    const HeadlessContext context;
    const auto after_two_steps = [](const std::string& spin) {
        return picture_of(rock_over_floor("spin: " + spin, "guides: false"), {{96, 96}});
    };
    const Image still = after_two_steps("0");
    const double half_turn = mean_difference(still, after_two_steps("1.570796"));
    EXPECT_GT(half_turn, 0.2);
    EXPECT_LT(mean_difference(still, after_two_steps("3.141593")), 0.1 * half_turn);
}

TEST(Rocks, CastShadowsAwayFromTheSunThatAreTheSameInTiles) {
    const HeadlessContext context;
    const std::string scene = rock_over_floor("spin: 0", "guides: false");
    const Image whole = picture_of(scene, {{400, 400}});
    // The shadow's centre is 3.3 units or 114 pixels to the left.
    const auto red_at = [&](std::size_t x) { return whole.rgb[3 * (std::size_t{190} * 400 + x)]; };
    EXPECT_LT(red_at(200 - 114), 0.7 * red_at(200 + 114));
    EXPECT_LT(mean_difference(whole, picture_of(scene, {{400, 400}}, 384)), 0.2);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace triptych::test
