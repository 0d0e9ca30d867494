#include "compute/asteroids/batch/summary.hpp"

namespace triptych::asteroids {

void add_to_summary(JsonObject& summary, Stepper& stepper, const ConservedTotals& conserved) {
    const Totals totals = stepper.state().totals;
    const GridPlan& grid = stepper.grid();
    const auto numbers = [](const Triple& triple) { return std::vector(triple.begin(), triple.end()); };
    summary.insert(
        summary.end(),
        {{"precision", std::string(stepper.engine().is_in_single_precision() ? "single" : "double")},
         {"integrator", std::string(stepper.physics().orbits ? "kepler" : "leapfrog")},
         {"contacts", std::string(stepper.physics().soft ? "soft" : "hard")},
         {"asleep", stepper.engine().is_asleep()},
         {"bodies", conserved.bodies},
         {"time", stepper.state().time()},
         {"collisions", totals.collisions},
         {"leftover_contacts", u64{0}},
         {"most_rounds", u64{totals.most_rounds}},
         {"mass", conserved.mass},
         {"kinetic_energy", conserved.kinetic_energy},
         {"potential_energy", conserved.potential_energy},
         {"momentum", numbers(conserved.momentum)},
         {"grid_origin", numbers(grid.origin)},
         {"grid_cell_size", numbers(grid.cell_size)},
         {"grid_cells", std::vector<i64>(grid.cells.begin(), grid.cells.end())}});
}

void add_to_summary(JsonObject& summary, const LoggedEncounters& logged, const Scene& scene) {
    if (scene.find("approaches") || logged.approaches != 0)
        summary.emplace_back("approaches", logged.approaches);
    if (items_of(scene, "planets").empty() && physics_of(scene).attractors.empty()) return;
    summary.insert(summary.end(),
                   {{"impacts", logged.impacts}, {"falls", logged.falls}, {"escapes", logged.escapes}});
}

}  // namespace triptych::asteroids
