#include "render/asteroids/sky.hpp"

#include <algorithm>
#include <array>

namespace triptych::asteroids {
namespace {

constexpr GLsizei nebula_side = 256;
constexpr GLsizei star_count = 20'000;
/// The radius of a far sun in radians, and the least that a star in the field is drawn with.
constexpr double sun_radius = 0.009;

}  // namespace

Sky::Sky() {
    // Forward, right and up of each face, in OpenGL's order.
    const std::array<std::array<glm::vec3, 3>, 6> faces{{{{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
                                                         {{{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
                                                         {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}},
                                                         {{{0, -1, 0}, {1, 0, 0}, {0, 0, -1}}},
                                                         {{{0, 0, 1}, {1, 0, 0}, {0, -1, 0}}},
                                                         {{{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}}}};
    glBindTexture(GL_TEXTURE_CUBE_MAP, nebula_.name());
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : std::array<GLenum, 2>{GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_CUBE_MAP, axis, GL_CLAMP_TO_EDGE);
    for (GLenum face = 0; face < faces.size(); ++face)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, nebula_side, nebula_side, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, nullptr);

    const ScreenPass painter("asteroids/nebula.frag", common_library);
    const Shader& shader = painter.begin(1);
    const GlFramebuffer framebuffer;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    glViewport(0, 0, nebula_side, nebula_side);
    for (GLenum face = 0; face < faces.size(); ++face) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face,
                               nebula_.name(), 0);
        shader.set("forward", faces[face][0]);
        shader.set("right", faces[face][1]);
        shader.set("up", faces[face][2]);
        painter.draw();
    }
}

void Sky::draw(const PassContext& pass) const {
    const OrbitCamera& camera = pass.settings.camera;
    const Shader& shader = backdrop_.begin(pass.region.size.aspect());
    const double height = OrbitCamera::unit_height() * pass.region.height();
    pass.prepare(shader);
    shader.set("forward", glm::vec3(pass.to_region()));
    shader.set("corner",
               glm::vec2(pass.region.left, pass.size.height - pass.region.top - pass.region.size.height));
    shader.set("right", glm::vec3(camera.right() * height));
    shader.set("up", glm::vec3(camera.up() * height));
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_CUBE_MAP, nebula_.name());
    backdrop_.draw();

    pass.prepare(stars_);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glBindVertexArray(no_attributes_.name());
    glDrawArrays(GL_POINTS, 0, star_count);
    glDisable(GL_BLEND);
}

void Sky::draw_glare(const PassContext& pass) const {
    pass.prepare(glare_);
    glBindVertexArray(no_attributes_.name());
    const auto draw_one = [&](glm::vec4 source, double radius) {
        glare_.set("source", source);
        glare_.set("disc_radius", radius);
        glare_.set("spread", 0.22 + 8 * radius);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    };
    if (pass.sun().w == 0) draw_one(pass.sun(), sun_radius);
    for (const Globe& globe : pass.draw_list.globes) {
        if (!globe.is_star) continue;
        const double radius = globe.radius / glm::distance(globe.position, pass.settings.camera.eye());
        draw_one({pass.eye_relative(globe.position), 1}, std::clamp(radius, sun_radius, 1.0));
    }
}

}  // namespace triptych::asteroids
