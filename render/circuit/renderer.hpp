// Draws the cells of a circuit with OpenGL.
#pragma once

#include "compute/circuit/sim/snapshot.hpp"
#include "render/shader.hpp"

namespace triptych::circuit {

/// The part of a cell space that is shown, in cells from its top left corner.
struct Camera {
    glm::dvec2 centre{};
    double height = 1;
};

glm::vec3 colour_of(int state);
/// The colour of an overlay's level, which must be above 0.
glm::vec3 colour_of(Overlay overlay, int level);

/// Copies part of an OpenGL buffer to the host.
void read_buffer(GLuint buffer, std::size_t offset, std::span<std::int8_t> cells);

class Renderer {
public:
    /// `cells` holds a signed byte for each cell, and with an overlay then a level from 0 to 127 for each.
    void draw(GLuint cells, Size space, const Camera& camera, Style style, Overlay overlay, Size size) const;

private:
    ScreenPass pass_{"circuit.frag"};
};

}  // namespace triptych::circuit
