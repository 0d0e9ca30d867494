#include "compute/asteroids/sim/clones.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/asteroids/engine/random_numbers.hpp"
#include "compute/asteroids/model/body.h"
#include "compute/asteroids/sim/launches.hpp"

namespace triptych::asteroids {

void require_originals(std::span<const LaunchedBody> launches, u32 bodies) {
    for (const LaunchedBody& launch : launches) {
        if (launch.clone_of != NOBODY && launch.clone_of >= bodies)
            throw InputError(launch.place, fmt::format("there is no body {} to clone; the ids end at {}",
                                                       launch.clone_of, bodies - 1));
        bodies += launch.count;
    }
}

std::vector<Body> clones_of(const Body& original, const LaunchedBody& launch, const Physics& physics,
                            u64 seed) {
    std::vector<Body> clones(launch.count, original);
    if (is_gone(&original)) return clones;
    Triple offset = std::to_array(original.position);
    for (std::size_t axis = 0; axis < 3 && !physics.attractors.empty(); ++axis)
        offset[axis] -= physics.attractors[0].position[axis];
    RandomNumbers random(seed);
    for (Body& clone : clones) {
        for (double& coordinate : clone.position)
            coordinate += launch.spread * sqrt(dot_3(offset.data(), offset.data())) * random.normal();
        for (double& velocity : clone.velocity)
            velocity += launch.spread * speed_of(&original) * random.normal();
        clone.radius = 0;
        clone.mass = massless;
    }
    return clones;
}

std::shared_ptr<const std::vector<float>> with_clones(std::shared_ptr<const std::vector<float>> values,
                                                      std::span<const LaunchedBody> launches, u32 bodies) {
    if (!values ||
        std::ranges::all_of(launches, [](const LaunchedBody& launch) { return launch.clone_of == NOBODY; }))
        return values;
    auto longer = std::make_shared<std::vector<float>>(*values);
    longer->resize(bodies);
    for (const LaunchedBody& launch : launches) {
        const float value = launch.clone_of != NOBODY ? (*longer)[launch.clone_of] : 0;
        longer->insert(longer->end(), launch.count, value);
    }
    return longer;
}

}  // namespace triptych::asteroids
