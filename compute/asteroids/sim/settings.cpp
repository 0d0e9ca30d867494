#include "compute/asteroids/sim/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/asteroids/model/solar_system.hpp"
#include "compute/common/text.hpp"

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
    return Box{
        *min, *max,
        scene.find("box.boundary") && scene.choice<BoxBoundary>("box.boundary") == BoxBoundary::periodic};
}

void read_triple(const yaml::Node& node, std::string_view key, double* into) {
    if (const yaml::Node* given = node.find(key))
        std::ranges::copy(given->as_triple(key, -max_magnitude, max_magnitude), into);
}

}  // namespace

std::vector<yaml::SharedNode> items_of(const Scene& scene, std::string_view key) {
    return scene.find(key) ? scene.require(key).as_list(key) : std::vector<yaml::SharedNode>();
}

bool is_solar(const Scene& scene) {
    return scene.find("catalog") || std::ranges::any_of(items_of(scene, "planets"), &yaml::Node::is_scalar);
}

std::optional<double> epoch_of(const Scene& scene) {
    const yaml::SharedNode& epoch = scene.find("epoch");
    if (!epoch) return std::nullopt;
    if (const auto day = parse_real(epoch->text); day && *day > 1e6 && *day < 1e7) return day;
    if (const auto day = parse_date(epoch->text)) return day;
    epoch->refuse("epoch", "a Julian day such as 2459600.5, or a date such as 2022-01-21");
}

Physics physics_of(const Scene& scene) {
    Physics physics{scene.real("dt"), scene.choice<Collisions>("collisions"), scene.real("restitution"),
                    static_cast<u32>(scene.integer("max_rounds")), box_of(scene)};
    const bool has_sun = is_solar(scene);
    if (has_sun) physics.attractors.push_back({{}, gm_of_sun});
    for (const yaml::SharedNode& node : items_of(scene, "attractors")) {
        node->expect_keys({"gm", "position", "radius", "color", "star"}, "an attractor");
        Attractor attractor{{},
                            node->require("gm", "an attractor").as_real("gm", -max_magnitude, max_magnitude)};
        read_triple(*node, "position", attractor.position);
        physics.attractors.push_back(attractor);
    }
    physics.gravity.constant =
        scene.find("gravity.constant") ? scene.real("gravity.constant") : (has_sun ? gm_of_sun : 1);
    physics.gravity.softening = scene.real("gravity.softening");
    physics.gravity.recoils = scene.find("gravity.recoil") ? scene.flag("gravity.recoil") : has_sun;
    return physics;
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

Body body_in(const yaml::Node& node, std::string_view what) {
    (void)node.require("position", what);
    Body body{{}, 1, {}, 1};
    read_triple(node, "position", body.position);
    read_triple(node, "velocity", body.velocity);
    if (const yaml::Node* radius = node.find("radius"))
        body.radius = radius->as_real("radius", 0, max_magnitude);
    if (const yaml::Node* mass = node.find("mass"))
        body.mass = mass->as_real("mass", min_magnitude, max_magnitude);
    return body;
}

std::vector<LaunchedBody> launches_of(const Scene& scene) {
    std::vector<LaunchedBody> launches;
    for (const yaml::SharedNode& node : items_of(scene, "launches")) {
        if (launches.size() == max_launches)
            throw InputError(node->place, fmt::format("more launches than the limit of {}", max_launches));
        node->expect_keys({"step", "position", "velocity", "radius", "mass"}, "a launch");
        const yaml::Node* step = node->find("step");
        launches.push_back({step != nullptr ? static_cast<u64>(step->as_integer("step", 0, INT64_MAX)) : 0,
                            body_in(*node, "a launch")});
    }
    return launches;
}

}  // namespace triptych::asteroids
