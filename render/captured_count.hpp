// Draws what transform feedback has captured, without reading its count back where OpenGL allows that.
#pragma once

#include <functional>

#include "render/gl_object.hpp"

namespace triptych {

/// How many points transform feedback has written. With query buffers and indirect drawing, which OpenGL 4.4
/// has, the number goes from the query to the next draw on the GPU. Plain OpenGL 3.3 must wait for it.
class CapturedCount {
public:
    /// Counts what `capture` writes.
    void count(const std::function<void()>& capture) const;

    /// Draws the counted number of points from the bound vertex array.
    void draw_points() const;
    /// Draws the counted number of instances of the bound triangles, whose indices have 16 bits.
    void draw_instances(GLsizei corners) const;

private:
    /// Binds an indirect draw command that starts with these two words, one of which the count replaces.
    void bind_command(GLuint vertices, GLuint instances, std::size_t counted_word) const;
    [[nodiscard]] GLsizei wait() const;

    GlObject<glGenQueries, glDeleteQueries> query_;
    GlBuffer command_;
};

}  // namespace triptych
