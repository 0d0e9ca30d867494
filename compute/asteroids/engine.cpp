#include "compute/asteroids/engine.hpp"

#include <numeric>

#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::asteroids {

std::unique_ptr<Engine> make_engine(Device& device, const std::vector<Body>& bodies) {
    if (auto* cpu = dynamic_cast<CpuDevice*>(&device)) return make_cpu_engine(*cpu, bodies);
    auto& kernels = dynamic_cast<KernelDevice&>(device);
    kernels.require_doubles("the asteroid world");
    return make_kernel_engine(kernels, bodies);
}

std::vector<u32> first_ids(std::size_t count) {
    std::vector<u32> ids(count);
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
}

Setup frozen(Setup setup) {
    setup.dt = 0;
    setup.attractors = 0;
    return setup;
}

}  // namespace triptych::asteroids
