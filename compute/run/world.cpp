#include "compute/run/world.hpp"

#include <fmt/core.h>

namespace triptych {

void require_code(const DeviceInfo& device, DeviceCode code, std::string_view work) {
    if (device.kind != DeviceKind::gl || code != DeviceCode::built_in) return;
    throw UnsupportedError(fmt::format("gl runs only formulas in the kernel language, not {}", work));
}

void World::require_support(const Scene& scene, const DeviceInfo& device) const {
    require_code(device, code_of(scene), fmt::format("scenes of kind {}", schema.kind));
}

DeviceOptions World::device_options(const Scene& scene, const Demand& demand, DeviceOptions options) const {
    options.for_formulas = code_of(scene) == DeviceCode::language;
    options.estimate = [this, scene, demand](unsigned workers) { return estimate(scene, demand, workers); };
    return options;
}

}  // namespace triptych
