// An off-screen framebuffer, and the reading of its pixels.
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
    /// The colour texture, with its bottom row first.
    [[nodiscard]] GLuint texture() const { return colour_.name(); }
    [[nodiscard]] GLuint framebuffer() const { return framebuffer_.name(); }

    /// Directs drawing here, over the whole picture.
    void bind() const;
    [[nodiscard]] Image read() const;
    /// Uploads an image, which must have the canvas's size and 8 bits a channel.
    void write(const Image& image) const;
    /// Blits the canvas to the window, stretched to `size`, with its lower left corner at `x`, `y`.
    void copy_to_window(int x, int y, Size size) const;

private:
    Size size_;
    int bits_;
    GlTexture colour_;
    GlRenderbuffer depth_;
    GlFramebuffer framebuffer_;
};

/// Reads a framebuffer's pixels. The window's back buffer is framebuffer 0.
Image read_framebuffer(GLuint framebuffer, Size size, int bits = 8);

/// The format of a canvas's colours. Its alpha is unused, but drivers read four channels back fastest.
constexpr GLenum colour_format(int bits) {
    return bits == 16 ? GL_RGBA16 : GL_RGBA8;
}

}  // namespace triptych
