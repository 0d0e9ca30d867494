#include "app/worlds/world.hpp"

#include "app/worlds/asteroids/world.hpp"
#include "app/worlds/circuit/world.hpp"
#include "app/worlds/fractal/world.hpp"

namespace triptych {

const std::vector<World>& worlds() {
    static const std::vector<World> all{asteroids::describe_world(), fractal::describe_world(),
                                        circuit::describe_world()};
    return all;
}

}  // namespace triptych
