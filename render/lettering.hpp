// Writes lines of text into a picture, in the panels' font.
#pragma once

#include <map>
#include <string>

#include "render/shader.hpp"

namespace triptych {

/// Positions and sizes are in drawn pixels of the whole picture, from its top left corner.
class Lettering {
public:
    /// The width of a line whose height is `size`.
    [[nodiscard]] static double width_of(const std::string& text, double size);

    /// Draws the part of a line that lies in the region, with a dark outline. Blending by alpha must be on.
    void draw(const std::string& text, glm::dvec2 corner, double size, glm::vec4 colour,
              const TileRegion& region);

private:
    struct Line {
        GlTexture texture;
        Size size;
    };

    const Line& line_of(const std::string& text, int size);

    Shader shader_{"lettering.vert", "lettering.frag"};
    GlVertexArray no_attributes_;
    std::map<std::pair<std::string, int>, Line> lines_;
};

}  // namespace triptych
