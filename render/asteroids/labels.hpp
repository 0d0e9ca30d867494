// Writes the names of bodies beside them, and the picture's caption.
#pragma once

#include "render/asteroids/pass_context.hpp"
#include "render/lettering.hpp"

namespace triptych::asteroids {

/// A name, and where it stands in the whole picture.
struct Label {
    std::string text;
    glm::dvec2 corner{};
    glm::vec4 colour{};
};

/// The labels of the selected body, of the planets, and of other bodies that are few or near, in that order.
/// One that would cover an earlier one, or whose body is hidden, is left out. It may read the buffer back.
std::vector<Label> place_labels(const PassContext& pass, GLuint sprites);

/// Draws the labels and the caption. Blending by alpha must be on.
void draw_labels(const PassContext& pass, GLuint sprites, Lettering& lettering);

}  // namespace triptych::asteroids
