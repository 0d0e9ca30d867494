#include "compute/run/demand.hpp"

#include "compute/run/world.hpp"

namespace triptych {

DeviceOptions options_for(const Scene& scene, const Demand& demand, DeviceOptions options) {
    options.for_formulas = runs_formula(scene);
    options.estimate = [scene, demand](unsigned workers) {
        return scene.world().estimate(scene, demand, workers);
    };
    return options;
}

}  // namespace triptych
