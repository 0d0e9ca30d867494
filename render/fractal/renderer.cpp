#include "render/fractal/renderer.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "compute/common/assets.hpp"
#include "compute/common/yaml.hpp"

namespace triptych::fractal {
namespace {

constexpr std::size_t palette_texels = 1024;

/// A closed Catmull-Rom spline through the colours.
glm::vec3 colour_at(const std::vector<glm::vec3>& colours, float turn) {
    const float position = turn * static_cast<float>(colours.size());
    const auto index = static_cast<std::size_t>(position);
    const float t = position - static_cast<float>(index);
    const auto stop = [&](std::size_t i) {
        return colours[(index + colours.size() + i - 1) % colours.size()];
    };
    const glm::vec3 curve = 2.0F * stop(0) - 5.0F * stop(1) + 4.0F * stop(2) - stop(3);
    const glm::vec3 twist = 3.0F * (stop(1) - stop(2)) + stop(3) - stop(0);
    return glm::clamp(stop(1) + 0.5F * t * (stop(2) - stop(0) + t * (curve + t * twist)), 0.0F, 1.0F);
}

}  // namespace

std::vector<Palette> built_in_palettes() {
    const yaml::SharedNode root =
        yaml::parse({std::string(asset("assets/palettes.yaml")), Place("palettes.yaml")});
    std::vector<Palette> palettes;
    for (const auto& [name, stops] : root->entries) {
        Palette& palette = palettes.emplace_back(Palette{name->text, {}});
        for (const yaml::SharedNode& stop : stops->items) {
            const unsigned long rgb = std::stoul(stop->text, nullptr, 16);
            palette.colours.push_back(glm::vec3(rgb >> 16, rgb >> 8 & 255, rgb & 255) / 255.0F);
        }
    }
    return palettes;
}

void Renderer::load_palette(const std::string& name) {
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_1D, palette_.name());
    if (std::exchange(loaded_, name) == name) return;
    const std::vector<Palette> palettes = built_in_palettes();
    const Palette& palette = palettes.at(
        static_cast<std::size_t>(std::ranges::find(palettes, name, &Palette::name) - palettes.begin()));
    std::vector<glm::vec3> texels(palette_texels);
    for (std::size_t i = 0; i < texels.size(); ++i)
        texels[i] = colour_at(palette.colours, static_cast<float>(i) / palette_texels);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, palette_texels, 0, GL_RGB, GL_FLOAT, texels.data());
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void Renderer::draw(GLuint smooth_counts, const Placement& placement, const Colouring& colouring, Size size) {
    load_palette(colouring.palette);
    const Shader& shader = pass_.begin(size.aspect());
    shader.set("palette", 1);
    shader.set("samples", glm::ivec2(placement.samples.width, placement.samples.height));
    shader.set("view_centre", glm::vec2(placement.view_centre));
    shader.set("view_height", placement.view_height);
    shader.set("density", colouring.density);
    shader.set("offset", colouring.offset);
    shader.set("relief", colouring.relief);
    pass_.draw_from(smooth_counts, GL_R32F, placement.samples);
}

}  // namespace triptych::fractal
