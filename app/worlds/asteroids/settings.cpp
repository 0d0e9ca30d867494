#include "app/worlds/asteroids/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/asteroids/body_reader.hpp"
#include "compute/asteroids/generator.hpp"

namespace triptych::asteroids {
namespace {

std::optional<Box> box_of(const Scene& scene) {
    const auto min = scene.numbers("box.min");
    const auto max = scene.numbers("box.max");
    if (!min && !max && !scene.find("box.boundary")) return std::nullopt;
    if (!min || !max) {
        throw InputError(scene.place_of(min ? "box.min" : (max ? "box.max" : "box.boundary")),
                         "a box needs both 'min' and 'max'");
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if ((*max)[axis] - (*min)[axis] < min_magnitude)
            throw InputError(scene.place_of("box.max"), "box.max must be above box.min on every axis");
    }
    return Box{*min, *max, scene.find("box.boundary") && scene.choice("box.boundary") == 1};
}

std::vector<yaml::SharedNode> attractor_nodes(const Scene& scene) {
    return scene.find("attractors") ? scene.require("attractors").as_list("attractors")
                                    : std::vector<yaml::SharedNode>();
}

Recipe recipe_of(const Scene& scene) {
    const double radius = scene.real("generator.radius");
    const double max_radius =
        scene.find("generator.max_radius") ? scene.real("generator.max_radius") : radius;
    if (max_radius < radius || max_radius > 1e9 * radius) {
        scene.require("generator.max_radius")
            .refuse("generator.max_radius", "from generator.radius to 1e9 times that");
    }
    return {static_cast<Recipe::Shape>(scene.choice("generator.shape")),
            scene.whole("generator.count"),
            scene.whole("generator.seed"),
            radius,
            max_radius,
            scene.real("generator.size_exponent"),
            scene.real("generator.speed"),
            scene.real("generator.size"),
            scene.real("generator.inner"),
            scene.real("generator.thickness")};
}

}  // namespace

Physics physics_of(const Scene& scene) {
    Physics physics{scene.real("dt"), static_cast<Collisions>(scene.choice("collisions")),
                    scene.real("restitution"), static_cast<u32>(scene.whole("max_rounds")), box_of(scene)};
    for (const yaml::SharedNode& node : attractor_nodes(scene)) {
        node->expect_keys({"gm", "position", "radius"}, "an attractor");
        Attractor attractor{{},
                            node->require("gm", "an attractor").as_real("gm", -max_magnitude, max_magnitude)};
        if (const yaml::Node* position = node->find("position")) {
            std::ranges::copy(position->as_triple("position", -max_magnitude, max_magnitude),
                              attractor.position);
        }
        physics.attractors.push_back(attractor);
    }
    return physics;
}

std::vector<double> attractor_radii(const Scene& scene) {
    std::vector<double> radii;
    for (const yaml::SharedNode& node : attractor_nodes(scene)) {
        const yaml::Node* radius = node->find("radius");
        radii.push_back(radius != nullptr ? radius->as_real("radius", 0, max_magnitude) : 0);
    }
    return radii;
}

GridRequest grid_request_of(const Scene& scene) {
    GridRequest request{scene.real("grid.cell_size"), scene.numbers("grid.center")};
    if (request.cell_size != 0 && request.cell_size < min_magnitude) {
        scene.require("grid.cell_size")
            .refuse("grid.cell_size", fmt::format("0, or at least {}", min_magnitude));
    }
    if (const yaml::SharedNode& cells = scene.find("grid.cells")) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            request.cells[axis] =
                static_cast<u32>(cells->items[axis]->as_integer("grid.cells", 1, max_cells_per_axis));
        }
        if (u64{request.cells[0]} * request.cells[1] * request.cells[2] > max_grid_cells) {
            throw InputError(scene.place_of("grid.cells"),
                             fmt::format("grid.cells makes more cells than the limit of {}", max_grid_cells));
        }
    }
    return request;
}

Population population_of(const Scene& scene, const Physics& physics) {
    const yaml::SharedNode& table = scene.find("bodies");
    if (static_cast<bool>(table) == scene.is_given("generator.count")) {
        throw InputError(
            scene.place_of("bodies"),
            table ? "the scene has both 'bodies' and a 'generator'; remove one, as --set generator= does"
                  : "an asteroid scene needs either 'bodies', a CSV file, or a 'generator' with a 'count'");
    }
    if (table) return read_bodies(scene.read_file(*table, "bodies"), physics.box);
    return {generate_bodies(recipe_of(scene), physics, scene.place_of("generator.count")), {}};
}

}  // namespace triptych::asteroids
