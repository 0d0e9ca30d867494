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

}  // namespace
}  // namespace triptych::test
