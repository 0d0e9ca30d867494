// Colours as 0xRRGGBB.
#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace triptych {

inline glm::vec3 unpack_colour(std::uint32_t colour) {
    return glm::vec3(colour >> 16, colour >> 8 & 255, colour & 255) / 255.0F;
}

inline std::uint32_t pack_colour(glm::vec3 colour) {
    const glm::uvec3 bytes(glm::round(255.0F * glm::clamp(colour, 0.0F, 1.0F)));
    return bytes.r << 16 | bytes.g << 8 | bytes.b;
}

}  // namespace triptych
