#include "compute/asteroids/sim/gravity_settings.hpp"

#include <fmt/core.h>

#include "compute/asteroids/engine/gravity/ewald_table.hpp"
#include "compute/asteroids/engine/setup.hpp"

namespace triptych::asteroids {
namespace {

constexpr double max_images = 100'000;

}  // namespace

std::vector<Parameter> gravity_method_parameters() {
    using enum Parameter::Type;
    using enum Parameter::Effect;
    return {{.key = "gravity.method",
             .type = choice,
             .effect = live,
             .default_value = "auto",
             .help = "How the gravity between bodies is summed: pair by pair, or by a tree. `auto` takes the "
                     "tree for many bodies.",
             .choices = {{"auto", GravityMethod::automatic},
                         {"direct", GravityMethod::direct},
                         {"tree", GravityMethod::tree}}},
            {.key = "gravity.tolerance",
             .type = real,
             .effect = live,
             .default_value = "0.001",
             .help = "The tree keeps the rms relative error of the accelerations below this.",
             .range = {1e-5, 0.1}}};
}

void read_gravity_method(const Scene& scene, Physics& physics) {
    physics.gravity.method = scene.choice<GravityMethod>("gravity.method");
    physics.gravity.tolerance = scene.real("gravity.tolerance");
    if (!physics.box || (!scene.flag("gravity.mutual") && !scene.find("planets"))) return;
    Setup box{};
    box.boundary = boundary_of(physics.box);
    for (std::size_t axis = 0; axis < 3; ++axis)
        box.box_size[axis] = physics.box->max[axis] - physics.box->min[axis];
    if (count_images(box) <= max_images) return;
    throw InputError(
        scene.place_of("box.max"),
        fmt::format("the periodic sides of the box are too unequal for gravity, whose sum would take "
                    "{:.3g} images; the limit is {}",
                    count_images(box), max_images));
}

}  // namespace triptych::asteroids
