#include "compute/asteroids/engine/engine.hpp"

#include <algorithm>
#include <stdexcept>

#include "compute/asteroids/engine/soft/soft_method.hpp"
#include "compute/device/cpu/cpu_device.hpp"
#include "compute/device/kernel_device.hpp"

namespace triptych::asteroids {

Engine::Engine(std::size_t count, const EngineOptions& options)
    : count_(static_cast<u32>(count)),
      capacity_(static_cast<u32>(count + options.spare_capacity)),
      first_memory_(options.extras.soft) {}

Engine::~Engine() = default;

void Engine::follow_physics(const Physics& before, const Physics& physics, StepStages& stages,
                            SoftStages& soft) {
    if (!physics.soft) {
        soft_method_.reset();
    } else if (!soft_method_) {
        soft_method_ =
            std::make_unique<SoftMethod>(stages, soft, capacity_, first_memory_.value_or(SoftMemory()));
    } else if (physics != before) {
        soft_method_->wake();
    }
    first_memory_.reset();
}

Extras Engine::extras() {
    Extras extras;
    if (soft_method_) extras.soft = soft_method_->memory();  // first, since it frees the lists
    if (has_spin()) {
        extras.rotors.reserve(count_);
        for_each([&](u32 /*id*/, const Reading& reading) { extras.rotors.push_back(reading.rotor); });
    }

    extras.shear_shift = shear_shift();
    extras.stresses = stresses();
    return extras;
}

bool Engine::is_asleep() const {
    return soft_method_ && soft_method_->is_asleep();
}

void Engine::add_bodies(std::span<const Body> bodies) {
    if (bodies.size() > capacity_ - count_) throw std::length_error("the engine has no room for more bodies");
    append(bodies);
    if (soft_method_) soft_method_->wake();
    count_ += static_cast<u32>(bodies.size());
}

std::vector<Pair> Engine::overlaps() {
    std::vector<Pair> pairs;
    for (const Event& event : find_overlaps()) pairs.push_back({event.first, event.second});
    std::ranges::sort(pairs);
    return pairs;
}

void Engine::for_each(const std::function<void(u32, const Reading&)>& visit) {
    const u32 slice = std::max(count_ / 16, 32'768U);
    for (u32 id = 0; id < count_;) {
        for (const Reading& reading : read({id, std::min(slice, count_ - id), 1})) visit(id++, reading);
    }
}

std::vector<Body> Engine::bodies() {
    std::vector<Body> all(count_);
    for_each([&](u32 id, const Reading& reading) { all[id] = reading.body; });
    return all;
}

std::unique_ptr<Engine> make_engine(Device& device, std::vector<Body> bodies, const EngineOptions& options) {
    if (auto* cpu = dynamic_cast<CpuDevice*>(&device))
        return make_cpu_engine(*cpu, std::move(bodies), options);
    return make_kernel_engine(dynamic_cast<KernelDevice&>(device), bodies, options);
}

}  // namespace triptych::asteroids
