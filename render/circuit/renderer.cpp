#include "render/circuit/renderer.hpp"

#include <array>
#include <glm/common.hpp>

#include "compute/common/colour.hpp"

namespace triptych::circuit {
namespace {

/// The colours of the bin, vacant, wire and token, then twelve that all other states cycle through.
/// circuit.frag agrees.
constexpr std::array<unsigned, 16> colours{0xF0506E, 0x10141C, 0x41597A, 0xFFC94A, 0x4CD97B, 0xB8C428,
                                           0xE060E0, 0x40D0E0, 0xFF8A3D, 0x8C7BFF, 0xF2F2F2, 0x1FA38A,
                                           0xFF9EC4, 0x4A90FF, 0xB07A4A, 0xA8F0C0};

std::array<glm::vec3, 3> ramp_of(Overlay overlay) {
    if (overlay == Overlay::unreachable)
        return {unpack_colour(0x4A4658), unpack_colour(0x4A4658), unpack_colour(0xFF5A2A)};
    return {unpack_colour(0x5B2A9C), unpack_colour(0xE8503A), unpack_colour(0xFFF7A0)};
}

}  // namespace

glm::vec3 colour_of(int state) {
    return unpack_colour(
        colours[static_cast<std::size_t>(state >= -1 && state <= 2 ? state + 1 : 4 + (state + 129) % 12)]);
}

glm::vec3 colour_of(Overlay overlay, int level) {
    const float fraction = static_cast<float>(level) / 127;
    const std::array<glm::vec3, 3> ramp = ramp_of(overlay);
    return fraction < 0.5F ? glm::mix(ramp[0], ramp[1], 2 * fraction)
                           : glm::mix(ramp[1], ramp[2], 2 * fraction - 1);
}

void read_buffer(GLuint buffer, std::size_t offset, std::span<std::int8_t> cells) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset), std::ssize(cells), cells.data());
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
}

void Renderer::draw(GLuint cells, Size space, const Camera& camera, Style style, Overlay overlay,
                    Size size) const {
    std::array<glm::vec3, colours.size()> unpacked{};
    for (std::size_t i = 0; i < colours.size(); ++i) unpacked[i] = unpack_colour(colours[i]);
    // The centre is split into an integer and a fraction, so that floats locate every pixel well in a large
    // space too.
    const glm::dvec2 centre = glm::clamp(camera.centre, -1e8, 1e8);
    const Shader& shader = pass_.begin(size.aspect());
    shader.set("colours", unpacked);
    shader.set("space", glm::ivec2(space.width, space.height));
    shader.set("centre_cell", glm::ivec2(glm::floor(centre)));
    shader.set("centre_fraction", glm::vec2(glm::fract(centre)));
    shader.set("height", camera.height);
    shader.set("pixel", camera.height / size.height);
    shader.set("as_wires", static_cast<int>(style == Style::wires));
    const bool has_overlay = overlay != Overlay::none;
    shader.set("has_overlay", static_cast<int>(has_overlay));
    shader.set("ramp", ramp_of(overlay));
    pass_.draw_from(cells, GL_R8I, {space.width, space.height * (has_overlay ? 2 : 1)});
}

}  // namespace triptych::circuit
