#include "render/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace triptych {

Canvas::Canvas(Size size) : size_(size) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
    if (size.width > largest || size.height > largest) {
        throw std::runtime_error(fmt::format("this OpenGL driver draws at most {0} x {0} pixels", largest));
    }
    glBindTexture(GL_TEXTURE_2D, colour_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, size.width, size.height, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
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
    return read_framebuffer(framebuffer_.name(), size_);
}

void Canvas::copy_to_window(int x, int y) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size_.width, size_.height, x, y, x + size_.width, y + size_.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

Image read_framebuffer(GLuint framebuffer, Size size) {
    Image image{size, std::vector<std::uint8_t>(size.pixels() * 3)};
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
    const std::ptrdiff_t stride = std::ptrdiff_t{size.width} * 3;
    for (int row = 0; row < size.height / 2; ++row) {
        const auto top = image.rgb.begin() + row * stride;
        std::swap_ranges(top, top + stride, image.rgb.end() - (row + 1) * stride);
    }
    return image;
}

}  // namespace triptych
