// Downsamples a supersampled picture.
#pragma once

#include "render/canvas.hpp"
#include "render/shader.hpp"

namespace triptych {

/// Makes one pixel of each square of a supersampled canvas.
class Downsampler {
public:
    /// `size` is that of the result.
    Downsampler(Size size, int bits) : result_(size, bits) {}

    const Canvas& downsample(const Canvas& canvas) const {
        result_.bind();
        pass_.begin(1).set("side", canvas.size().width / result_.size().width);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, canvas.texture());
        pass_.draw();
        return result_;
    }

private:
    Canvas result_;
    ScreenPass pass_{"shrink.frag"};
};

}  // namespace triptych
