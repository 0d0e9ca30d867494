#include "compute/worlds.hpp"

#include <algorithm>

#include "compute/asteroids/world.hpp"
#include "compute/circuit/world.hpp"
#include "compute/fractal/world.hpp"

namespace triptych {

const std::vector<World>& worlds() {
    static const std::vector<World> all{asteroids::describe_world(), fractal::describe_world(),
                                        circuit::describe_world()};
    return all;
}

Schemas all_schemas() {
    static const std::vector<const Schema*> all = [] {
        std::vector<const Schema*> schemas;
        for (const World& world : worlds()) schemas.push_back(&world.schema);
        return schemas;
    }();
    return all;
}

const World& world_of(const Scene& scene) {
    return *std::ranges::find_if(worlds(),
                                 [&](const World& world) { return &world.schema == &scene.schema(); });
}

std::vector<std::string> usual_files_of(const World& own) {
    std::vector<std::string> patterns;
    for (const World& world : worlds()) {
        std::ranges::copy_if(world.run_files, std::back_inserter(patterns), [&](const std::string& pattern) {
            return &world == &own || pattern.starts_with("checkpoint/");
        });
    }
    return patterns;
}

}  // namespace triptych
