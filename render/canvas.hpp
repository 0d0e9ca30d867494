#pragma once

#include "render/gl_object.hpp"
#include "render/image.hpp"

namespace triptych {

/// An off-screen picture with a depth buffer.
class Canvas {
public:
    /// Throws if the driver cannot draw one this large.
    explicit Canvas(Size size);

    [[nodiscard]] Size size() const { return size_; }
    /// Bottom row first.
    [[nodiscard]] GLuint texture() const { return colour_.name(); }

    /// Directs drawing here, over the whole picture.
    void bind() const;
    [[nodiscard]] Image read() const;
    /// `x` and `y` are of the lower left corner.
    void copy_to_window(int x, int y) const;

private:
    Size size_;
    GlTexture colour_;
    GlRenderbuffer depth_;
    GlFramebuffer framebuffer_;
};

/// The window's back buffer is framebuffer 0.
Image read_framebuffer(GLuint framebuffer, Size size);

}  // namespace triptych
