#include "tests/stand_ins/gl_access.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "tests/stand_ins/referee.hpp"

namespace triptych::stand_in {
namespace {

/// Binds a buffer, and puts back what the program had bound.
class Binding {
public:
    static constexpr GLenum target = GL_COPY_READ_BUFFER;

    explicit Binding(GLuint name) {
        require(glGetString(GL_VERSION) != nullptr, "no OpenGL context is current on this thread");
        require(glIsBuffer(name) == GL_TRUE, "the OpenGL buffer does not exist");
        glGetIntegerv(GL_COPY_READ_BUFFER_BINDING, &before_);
        glBindBuffer(target, name);
    }
    Binding(const Binding&) = delete;
    Binding& operator=(const Binding&) = delete;
    ~Binding() { glBindBuffer(target, static_cast<GLuint>(before_)); }

private:
    GLint before_ = 0;
};

}  // namespace

std::size_t gl_buffer_size(unsigned name) {
    const Binding binding(name);
    GLint64 size = 0;
    glGetBufferParameteri64v(Binding::target, GL_BUFFER_SIZE, &size);
    return static_cast<std::size_t>(size);
}

std::vector<std::byte> read_gl_buffer(unsigned name) {
    std::vector<std::byte> bytes(gl_buffer_size(name));
    const Binding binding(name);
    glGetBufferSubData(Binding::target, 0, std::ssize(bytes), bytes.data());
    return bytes;
}

void write_gl_buffer(unsigned name, std::span<const std::byte> bytes) {
    const Binding binding(name);
    glBufferSubData(Binding::target, 0, std::ssize(bytes), bytes.data());
}

void spoil_gl_buffer(unsigned name) {
    write_gl_buffer(name, std::vector(gl_buffer_size(name), garbage));
}

void require_untouched(unsigned name, std::size_t bytes) {
    require(read_gl_buffer(name) == std::vector(bytes, garbage),
            "OpenGL changed a buffer that it had lent out");
}

}  // namespace triptych::stand_in
