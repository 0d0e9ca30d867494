// Reads pixels back asynchronously, through a pixel buffer object.
#pragma once

#include <memory>

#include "render/canvas.hpp"

namespace triptych {

/// A canvas's 8-bit pixels on their way to the host, while OpenGL goes on with other work.
class Readback {
public:
    explicit Readback(Size size);

    void start(const Canvas& canvas);
    [[nodiscard]] bool has_arrived() const;
    /// Maps the pixels, and waits if they have not arrived. Until `unmap`, any thread may then call `image`.
    void map();
    [[nodiscard]] Image image() const;
    void unmap();

private:
    Size size_;
    GlBuffer buffer_;
    std::unique_ptr<std::remove_pointer_t<GLsync>, PFNGLDELETESYNCPROC> fence_{nullptr, glDeleteSync};
    const std::uint8_t* pixels_ = nullptr;  // RGBA, bottom row first
};

}  // namespace triptych
