// Move-only owners of OpenGL objects.
#pragma once

#include <glad/gl.h>

#include <bit>
#include <cstddef>
#include <utility>

namespace triptych {

/// Owns one OpenGL object. `generate` and `remove` are the loader's variables for its glGen and glDelete.
template <auto& generate, auto& remove>
class GlObject {
public:
    GlObject() { generate(1, &name_); }
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject() { remove(1, &name_); }

    [[nodiscard]] GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

using GlBuffer = GlObject<glGenBuffers, glDeleteBuffers>;
using GlFramebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using GlRenderbuffer = GlObject<glGenRenderbuffers, glDeleteRenderbuffers>;
using GlTexture = GlObject<glGenTextures, glDeleteTextures>;
using GlVertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;

/// OpenGL takes an offset into a bound buffer as a pointer.
inline const void* buffer_offset(std::size_t bytes) {
    return std::bit_cast<const void*>(bytes);
}

}  // namespace triptych
