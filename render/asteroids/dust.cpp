#include "render/asteroids/dust.hpp"

namespace triptych::asteroids {
namespace {

constexpr GLsizei particles_per_source = 16;

}  // namespace

void Dust::draw(const PassContext& pass) const {
    const RenderSettings& settings = pass.settings;
    if (pass.draw_list.dust.empty() || (settings.dust == 0 && settings.flashes == 0)) return;
    std::vector<std::array<glm::vec4, 3>> sources;
    sources.reserve(pass.draw_list.dust.size());
    for (const DustSource& source : pass.draw_list.dust) {
        sources.push_back({glm::vec4(pass.eye_relative(source.position),
                                     source.radius * settings.magnification / settings.camera.distance),
                           glm::vec4(source.way / settings.camera.distance, source.frames),
                           glm::vec4(source.strength * settings.dust, source.heat * settings.flashes,
                                     source.id % (1U << 24), 0)});
    }
    glBindVertexArray(attributes_.name());
    glBindBuffer(GL_ARRAY_BUFFER, sources_.name());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(sources).size_bytes()), sources.data(),
                 GL_STREAM_DRAW);
    for (const GLuint attribute : {0U, 1U, 2U}) {
        glVertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, sizeof sources[0],
                              buffer_offset(attribute * sizeof(glm::vec4)));
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
    }
    pass.prepare(shader_);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 6 * particles_per_source, static_cast<GLsizei>(sources.size()));
}

}  // namespace triptych::asteroids
