#include "render/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace triptych {

Canvas::Canvas(Size size, int bits) : size_(size), bits_(bits) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
    if (size.width > largest || size.height > largest) {
        throw std::runtime_error(fmt::format("this OpenGL driver draws at most {0} x {0} pixels", largest));
    }
    glBindTexture(GL_TEXTURE_2D, colour_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(colour_format(bits)), size.width, size.height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, GL_ONE);
    glBindRenderbuffer(GL_RENDERBUFFER, depth_.name());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size.width, size.height);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour_.name(), 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.name());
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw std::runtime_error(
            fmt::format("OpenGL has no room for a picture of {} x {} pixels", size.width, size.height));
    }
}

void Canvas::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glViewport(0, 0, size_.width, size_.height);
}

Image Canvas::read() const {
    return read_framebuffer(framebuffer_.name(), size_, bits_);
}

void Canvas::write(const Image& image) const {
    glBindTexture(GL_TEXTURE_2D, colour_.name());
    for (int row = 0; row < size_.height; ++row)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, size_.height - 1 - row, size_.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                        &image.rgb[image.offset_of(0, row)]);
}

void Canvas::copy_to_window(int x, int y, Size size) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size_.width, size_.height, x, y, x + size.width, y + size.height,
                      GL_COLOR_BUFFER_BIT, size == size_ ? GL_NEAREST : GL_LINEAR);
}

Image read_framebuffer(GLuint framebuffer, Size size, int bits) {
    Image image = Image::blank(size, bits);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_SWAP_BYTES,
                  bits == 16 && std::endian::native == std::endian::little ? GL_TRUE : GL_FALSE);
    glReadPixels(0, 0, size.width, size.height, GL_RGB, bits == 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE,
                 image.rgb.data());
    glPixelStorei(GL_PACK_SWAP_BYTES, GL_FALSE);
    const auto stride = static_cast<std::ptrdiff_t>(image.offset_of(0, 1));
    for (int row = 0; row < size.height / 2; ++row) {
        const auto top = image.rgb.begin() + row * stride;
        std::swap_ranges(top, top + stride, image.rgb.end() - (row + 1) * stride);
    }
    return image;
}

}  // namespace triptych
