#pragma once

#include "compute/common/image.hpp"
#include "render/gl_object.hpp"

namespace triptych {

/// An off-screen picture with a depth buffer.
class Canvas {
public:
    /// Throws if the driver cannot draw one this large.
    explicit Canvas(Size size, int bits = 8);

    [[nodiscard]] Size size() const { return size_; }
    /// Bottom row first.
    [[nodiscard]] GLuint texture() const { return colour_.name(); }
    [[nodiscard]] GLuint framebuffer() const { return framebuffer_.name(); }

    /// Directs drawing here, over the whole picture.
    void bind() const;
    [[nodiscard]] Image read() const;
    /// It must have the same size, and 8 bits.
    void write(const Image& image) const;
    /// `x` and `y` are of the lower left corner. It is stretched to `size`.
    void copy_to_window(int x, int y, Size size) const;

private:
    Size size_;
    int bits_;
    GlTexture colour_;
    GlRenderbuffer depth_;
    GlFramebuffer framebuffer_;
};

/// The window's back buffer is framebuffer 0.
Image read_framebuffer(GLuint framebuffer, Size size, int bits = 8);

/// Of a canvas. Its alpha is unused, but drivers read four channels back fastest.
constexpr GLenum colour_format(int bits) {
    return bits == 16 ? GL_RGBA16 : GL_RGBA8;
}

}  // namespace triptych
