#pragma once

#include "compute/run/world.hpp"

namespace triptych::circuit {

World describe_world();

Workload estimate(const Scene& scene, const Demand& demand, unsigned workers);
std::unique_ptr<Simulation> load(const Scene& scene, Device& device);
std::unique_ptr<View> make_view();
std::shared_ptr<Tools> make_studio();
void run(const Scene& given, Device& device, RunOutput& output);
std::vector<Benchmark> benchmarks();
void check_answers(Device& device);

}  // namespace triptych::circuit
