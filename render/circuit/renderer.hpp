#pragma once

#include "render/image.hpp"
#include "render/shader.hpp"

namespace triptych::circuit {

/// The part of a cell space that is shown, in cells from its top left corner.
struct Window {
    glm::dvec2 centre{};
    double height = 1;
};

glm::vec3 colour_of(int state);

class Renderer {
public:
    /// `cells` holds a signed byte for each. With `as_wires`, large cells are drawn joined, else as squares.
    void draw(GLuint cells, Size space, const Window& window, bool as_wires, Size size) const;

private:
    ScreenPass pass_{"circuit.frag"};
};

}  // namespace triptych::circuit
