#include "render/asteroids/shadows.hpp"

#include <array>

namespace triptych::asteroids {
namespace {

constexpr GLsizei sun_map_side = 1024;
constexpr GLsizei hull_map_side = 128;
constexpr GLsizei cover_map_side = 512;

void bind_map(int unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}

void make_map(const GlTexture& texture, GLint format, GLenum channels, Size size) {
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0, channels, GL_FLOAT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace

Shadows::Shadows() {
    make_map(sun_map_, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, {sun_map_side, sun_map_side});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindFramebuffer(GL_FRAMEBUFFER, sun_target_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, sun_map_.name(), 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    make_map(hull_map_, GL_RG32F, GL_RG, {3 * hull_map_side, hull_map_side});
    glBindFramebuffer(GL_FRAMEBUFFER, hull_target_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, hull_map_.name(), 0);
    make_map(cover_map_, GL_R32F, GL_RED, {cover_map_side, cover_map_side});
    for (const GLenum filter : std::array<GLenum, 2>{GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, cover_target_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, cover_map_.name(), 0);
    glBindTexture(GL_TEXTURE_2D, 0);
}

void Shadows::update(const PassContext& pass, GLuint sprites) const {
    if (pass.draw_list.bulk) {
        const auto bodies = static_cast<GLsizei>(pass.draw_list.bodies);
        bind_map(sun_map_unit, 0);
        bind_map(hull_map_unit, 0);
        bind_map(cover_map_unit, 0);
        glBindVertexArray(sprite_attributes_.name());

        glBindFramebuffer(GL_FRAMEBUFFER, sun_target_.name());
        glViewport(0, 0, sun_map_side, sun_map_side);
        glDepthMask(GL_TRUE);
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        pass.prepare(from_sun_);
        bind_sprite_attributes(sprites, true);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, bodies);
        glDisable(GL_DEPTH_TEST);

        glBindFramebuffer(GL_FRAMEBUFFER, hull_target_.name());
        constexpr std::array<float, 4> empty{-1, -1};
        glClearBufferfv(GL_COLOR, 0, empty.data());
        glEnable(GL_BLEND);
        glBlendEquation(GL_MAX);
        glEnable(GL_PROGRAM_POINT_SIZE);
        pass.prepare(outlines_);
        outlines_.set("side", static_cast<double>(hull_map_side));
        bind_sprite_attributes(sprites, false);
        for (int axis = 0; axis < 3; ++axis) {
            glViewport(axis * hull_map_side, 0, hull_map_side, hull_map_side);
            outlines_.set("axis", axis);
            glDrawArrays(GL_POINTS, 0, bodies);
        }

        glBindFramebuffer(GL_FRAMEBUFFER, cover_target_.name());
        glViewport(0, 0, cover_map_side, cover_map_side);
        glClearBufferfv(GL_COLOR, 0, empty.data());
        PassContext{pass.draw_list, pass.settings, {pass.size}}.prepare(from_eye_);
        from_eye_.set("side", static_cast<double>(cover_map_side));
        glDrawArrays(GL_POINTS, 0, bodies);
        glBlendEquation(GL_FUNC_ADD);
        glDisable(GL_BLEND);
    }
    bind_map(sun_map_unit, sun_map_.name());
    bind_map(hull_map_unit, hull_map_.name());
    bind_map(cover_map_unit, cover_map_.name());
}

}  // namespace triptych::asteroids
