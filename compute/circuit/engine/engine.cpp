#include "compute/circuit/engine/engine.hpp"

#include "compute/circuit/engine/costs.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::circuit {

std::size_t initial_activity(const CompiledCircuit& compiled) {
    return static_cast<std::size_t>(std::ranges::count_if(compiled.sites, [&](const Site& site) {
        return matches_at(&site, compiled.initial.data(), compiled.accepts.data(), compiled.tests_corners) !=
               0;
    }));
}

std::unique_ptr<Engine> make_engine(Device& device, const CompiledCircuit& compiled, const Trials& trials) {
    const bool slices = slicing_pays(device.info(), compiled, trials);
    if (auto* cpu = dynamic_cast<CpuDevice*>(&device))
        return slices ? make_sliced_engine(*cpu, compiled, trials)
                      : make_sparse_engine(*cpu, compiled, trials);
    auto& kernels = dynamic_cast<KernelDevice&>(device);
    return slices ? make_sliced_kernel_engine(kernels, compiled, trials)
                  : make_kernel_engine(kernels, compiled, trials);
}

}  // namespace triptych::circuit
