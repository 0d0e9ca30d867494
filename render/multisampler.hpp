// Multisample anti-aliasing.
#pragma once

#include "compute/common/image.hpp"
#include "render/gl_object.hpp"

namespace triptych {

/// A stand-in for a Canvas with four samples in each pixel.
class Multisampler {
public:
    /// Changes the framebuffer binding.
    Multisampler(Size size, int bits);

    /// Whether OpenGL draws on the processor, where the samples double the time of a picture.
    [[nodiscard]] static bool is_slow();
    [[nodiscard]] bool suits(Size size, int bits) const { return size == size_ && bits == bits_; }
    /// False if the driver has no room for the multisampled buffers.
    [[nodiscard]] bool is_usable() const { return is_usable_; }
    void bind() const { glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name()); }
    /// Averages the samples into a canvas's framebuffer, and leaves that bound.
    void resolve_into(GLuint framebuffer) const;

private:
    Size size_;
    int bits_;
    GlRenderbuffer colour_, depth_;
    GlFramebuffer framebuffer_;
    bool is_usable_ = false;
};

}  // namespace triptych
