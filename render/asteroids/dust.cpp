#include "render/asteroids/dust.hpp"

#include <algorithm>
#include <glm/gtc/noise.hpp>

namespace triptych::asteroids {
namespace {

constexpr GLsizei particles_per_source = 24;

}  // namespace

Dust::Dust() {
    constexpr int side = 64;
    std::vector<u8> texels;
    for (int texel = 0; texel < side * side; ++texel) {
        const glm::vec2 place = glm::vec2(texel % side, texel / side) / float{side};
        float value = 0.5F;
        for (const float cells : {4.0F, 9.0F, 21.0F})
            value += 0.9F / std::sqrt(cells) * glm::perlin(cells * place, glm::vec2(cells));
        texels.push_back(static_cast<u8>(255 * std::clamp(value, 0.0F, 1.0F)));
    }
    glBindTexture(GL_TEXTURE_2D, billows_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side, side, 0, GL_RED, GL_UNSIGNED_BYTE, texels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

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
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, billows_.name());
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 6 * particles_per_source, static_cast<GLsizei>(sources.size()));
}

}  // namespace triptych::asteroids
