#include "render/captured_count.hpp"

#include <array>

namespace triptych {
namespace {

bool counts_on_gpu() {
    return GLAD_GL_ARB_query_buffer_object != 0 && GLAD_GL_ARB_draw_indirect != 0;
}

}  // namespace

void CapturedCount::count(const std::function<void()>& capture) const {
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query_.name());
    capture();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
}

void CapturedCount::draw_points() const {
    if (counts_on_gpu()) {
        bind_command(0, 1, 0);
        glDrawArraysIndirect(GL_POINTS, nullptr);
    } else {
        glDrawArrays(GL_POINTS, 0, wait());
    }
}

void CapturedCount::draw_instances(GLsizei corners) const {
    if (counts_on_gpu()) {
        bind_command(static_cast<GLuint>(corners), 0, 1);
        glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr);
    } else {
        glDrawElementsInstanced(GL_TRIANGLES, corners, GL_UNSIGNED_SHORT, nullptr, wait());
    }
}

void CapturedCount::bind_command(GLuint vertices, GLuint instances, std::size_t counted_word) const {
    const std::array<GLuint, 5> words{vertices, instances};
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, command_.name());
    glBufferData(GL_DRAW_INDIRECT_BUFFER, sizeof words, words.data(), GL_STREAM_COPY);
    glBindBuffer(GL_QUERY_BUFFER, command_.name());
    glGetQueryObjectuiv(query_.name(), GL_QUERY_RESULT,
                        std::bit_cast<GLuint*>(counted_word * sizeof(GLuint)));
    glBindBuffer(GL_QUERY_BUFFER, 0);
}

GLsizei CapturedCount::wait() const {
    GLuint count = 0;
    glGetQueryObjectuiv(query_.name(), GL_QUERY_RESULT, &count);
    return static_cast<GLsizei>(count);
}

}  // namespace triptych
