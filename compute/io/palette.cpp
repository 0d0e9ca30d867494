#include "compute/io/palette.hpp"

#include <glm/common.hpp>

#include "compute/common/assets.hpp"
#include "compute/io/yaml.hpp"

namespace triptych {

const std::vector<Palette>& built_in_palettes() {
    static const std::vector<Palette> all = [] {
        const yaml::SharedNode root =
            yaml::parse({std::string(asset("assets/palettes.yaml")), SourceLocation("palettes.yaml")});
        std::vector<Palette> palettes;
        for (const auto& [name, stops] : root->entries) {
            Palette& palette = palettes.emplace_back(Palette{name->text, {}});
            for (const yaml::SharedNode& stop : stops->items)
                palette.colours.push_back(static_cast<std::uint32_t>(std::stoul(stop->text, nullptr, 16)));
        }
        return palettes;
    }();
    return all;
}

glm::vec3 colour_at(const Colours& colours, float turn) {
    const float position = turn * static_cast<float>(colours.size());
    const auto index = static_cast<std::size_t>(position);
    const float t = position - static_cast<float>(index);
    const auto stop = [&](std::size_t i) {
        return unpack_colour(colours[(index + colours.size() + i - 1) % colours.size()]);
    };
    const glm::vec3 curve = 2.0F * stop(0) - 5.0F * stop(1) + 4.0F * stop(2) - stop(3);
    const glm::vec3 twist = 3.0F * (stop(1) - stop(2)) + stop(3) - stop(0);
    return glm::clamp(stop(1) + 0.5F * t * (stop(2) - stop(0) + t * (curve + t * twist)), 0.0F, 1.0F);
}

}  // namespace triptych
