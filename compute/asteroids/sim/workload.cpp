// What a step of an asteroid field costs. The processor's figures come from `triptych bench`, and the GPU's
// from counts of executed instructions.

#include <algorithm>

#include "compute/asteroids/engine/engine.hpp"
#include "compute/asteroids/sim/orbit_settings.hpp"
#include "compute/asteroids/sim/settings.hpp"
#include "compute/asteroids/sim/simulation.hpp"

namespace triptych::asteroids {
namespace {

/// Files are not read, since a catalogue takes seconds.
double rough_count(const Scene& scene) {
    constexpr double bytes_per_row = 150;
    for (const std::string_view key : {"bodies", "catalog"}) {
        if (!scene.find(key)) continue;
        const std::filesystem::path file = scene.folder() / scene.text(key);
        std::error_code missing;
        const auto bytes = static_cast<double>(std::filesystem::file_size(file, missing));
        return missing ? 1 : bytes * (file.extension() == ".gz" ? 3 : 1) / bytes_per_row;
    }
    return scene.is_given("generator.count") ? scene.real("generator.count") : 0;
}

}  // namespace

Workload estimate(const Scene& scene, const Demand& demand, unsigned workers) {
    const auto planets = static_cast<double>(items_of(scene, "planets").size());
    const double bodies = rough_count(scene) + planets;
    const double sources = scene.flag("gravity.mutual") ? bodies : planets;
    const bool collides = physics_of(scene).has_contacts();
    // Whether a field is crowded is not known without its bodies, so one with contacts is taken to be.
    const bool orbits = follows_orbits(scene, {.optical_depth = 1});
    const double orbit_seconds = orbits ? 15e-9 + 3e-9 * planets : 0;
    const double core_seconds = bodies * ((collides ? 65e-9 : 10e-9) + 3e-9 * sources + orbit_seconds);
    // A thread gains only on some tens of microseconds of work.
    const double threads = std::clamp<double>(core_seconds / 50e-6, 1, workers);

    // One work-group takes a small field, with many steps in a launch.
    const bool is_small = bodies <= static_cast<double>(EngineOptions().one_group_limit);
    const double bodies_per_item = is_small ? std::ceil(bodies / MAX_GROUP_SIZE) : 1;
    return {
        .steps = demand.steps,
        .cpu_seconds = core_seconds / threads,
        .operations = bodies * (collides ? 2500 : 100),
        .doubles = bodies * (60 + 30 * sources + (orbits ? 500 + 90 * planets : 0)),
        .floats_per_double = orbits || scene.choice<Precision>("precision") == Precision::doubles ? 0.0 : 2.0,
        .chain = bodies_per_item *
                 ((collides ? 17'000 : 500) + 30 * sources + (orbits ? 1000 + 100 * planets : 0)),
        .launches = is_small ? 0.0 : (collides ? 12 : 3)};
}

}  // namespace triptych::asteroids
