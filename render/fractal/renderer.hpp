#pragma once

#include <string>
#include <vector>

#include "render/image.hpp"
#include "render/shader.hpp"

namespace triptych::fractal {

struct Palette {
    std::string name;
    std::vector<glm::vec3> colours;  ///< evenly spaced around a loop
};

std::vector<Palette> built_in_palettes();

/// How smooth counts become colours. None of it needs new counts.
struct Colouring {
    std::string palette;
    double density = 1;
    double offset = 0;  ///< in turns of the palette
    double relief = 0;
};

/// Where a buffer of smooth counts lies in the view, which may have moved since they were computed.
struct Placement {
    Size samples;
    glm::dvec2 view_centre{};  ///< from the buffer's centre, right and up, in heights of the buffer
    double view_height = 1;    ///< in heights of the buffer
};

class Renderer {
public:
    void draw(GLuint smooth_counts, const Placement& placement, const Colouring& colouring, Size size);

private:
    void load_palette(const std::string& name);

    ScreenPass pass_{"fractal.frag"};
    GlTexture palette_;
    std::string loaded_;
};

}  // namespace triptych::fractal
