#include "render/asteroids/mesh_scale.hpp"

namespace triptych::asteroids {
namespace {

constexpr GLsizei size_bins = 64;  // as in common.glsl

}  // namespace

MeshScale::MeshScale() {
    glBindTexture(GL_TEXTURE_2D, histogram_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, size_bins, 1, 0, GL_RED, GL_FLOAT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

void MeshScale::update(const PassContext& pass, GLuint sprites, double least_pixels, GLsizei most) const {
    constexpr std::array<float, 4> one{1};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, block_.name());
    glBufferData(GL_UNIFORM_BUFFER, sizeof one, one.data(), GL_STREAM_COPY);
    const auto bodies = static_cast<GLsizei>(pass.draw_list.bodies);
    if (bodies <= most) return;

    GLint framebuffer = 0;
    std::array<GLint, 4> viewport{};
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    glGetIntegerv(GL_VIEWPORT, viewport.data());
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, histogram_.name(), 0);
    glViewport(0, 0, size_bins, 1);
    constexpr std::array<float, 4> zero{};
    glClearBufferfv(GL_COLOR, 0, zero.data());
    // The whole picture decides, so that a rock has one form in all tiles.
    PassContext{pass.draw_list, pass.settings, {pass.size}}.prepare(count_);
    count_.set("least_pixels", least_pixels);
    glBindVertexArray(sprite_attributes_.name());
    bind_sprite_attributes(sprites, false);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_POINTS, 0, bodies);
    glDisable(GL_BLEND);

    glBindFramebuffer(GL_FRAMEBUFFER, static_cast<GLuint>(framebuffer));
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    find_.use();
    find_.set("most", static_cast<double>(most));
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, histogram_.name());
    glBindVertexArray(no_attributes_.name());
    capture_points(block_, [] { glDrawArrays(GL_POINTS, 0, 1); });
}

}  // namespace triptych::asteroids
