#pragma once

#include "compute/run/world.hpp"

namespace triptych {
struct UiState;
}

namespace triptych::asteroids {

World describe_world();

Workload estimate(const Scene& scene, const Demand& demand, unsigned workers);
std::unique_ptr<Simulation> load(const Scene& scene, Device& device);
std::unique_ptr<View> make_view();
std::shared_ptr<Tools> make_launcher();
/// Then a click belongs to the launcher.
bool tools_are_launching(const UiState& ui);
std::shared_ptr<Tools> make_inspector();
std::shared_ptr<Tools> make_flight();
std::shared_ptr<Tools> make_plots();
void run(const Scene& scene, Device& device, RunOutput& output);
std::vector<Benchmark> benchmarks();
void check_answers(Device& device);

}  // namespace triptych::asteroids
