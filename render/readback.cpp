#include "render/readback.hpp"

#include <cstring>
#include <stdexcept>

namespace triptych {

Readback::Readback(Size size) : size_(size) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(4 * size.pixels()), nullptr, GL_STREAM_READ);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void Readback::start(const Canvas& canvas) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas.framebuffer());
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
}

bool Readback::has_arrived() const {
    return glClientWaitSync(fence_.get(), GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED;
}

void Readback::map() {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    pixels_ = static_cast<const std::uint8_t*>(glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (pixels_ == nullptr)
        throw std::runtime_error("OpenGL has no room to read a frame back; record at a smaller size");
}

Image Readback::image() const {
    Image image = Image::blank(size_);
    for (int row = 0; row < size_.height; ++row) {
        const std::uint8_t* from = pixels_ + 4 * Size{size_.width, size_.height - 1 - row}.pixels();
        std::uint8_t* to = &image.rgb[image.offset_of(0, row)];
        for (int column = 0; column < size_.width; ++column, from += 4, to += 3) std::memcpy(to, from, 3);
    }
    return image;
}

void Readback::unmap() {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

}  // namespace triptych
