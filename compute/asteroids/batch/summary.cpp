#include "compute/asteroids/batch/summary.hpp"

#include <fmt/core.h>

#include "compute/common/text.hpp"

namespace triptych::asteroids {

void add_to_summary(JsonObject& summary, Stepper& stepper, const ConservedTotals& conserved) {
    const Totals totals = stepper.state().totals;
    const GridPlan& grid = stepper.grid();
    const auto numbers = [](const Triple& triple) { return std::vector(triple.begin(), triple.end()); };
    summary.insert(
        summary.end(),
        {{"precision", std::string(stepper.engine().is_in_single_precision() ? "single" : "double")},
         {"integrator", std::string(stepper.physics().orbits ? "kepler" : "leapfrog")},
         {"bodies", conserved.bodies},
         {"time", stepper.state().time()},
         {"collisions", totals.collisions},
         {"leftover_contacts", totals.leftover},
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

void warn_of_missed_collisions(Stepper& stepper, RunContext& context) {
    const Totals totals = stepper.state().totals;
    const double rate = 2 * static_cast<double>(totals.collisions) /
                        static_cast<double>(stepper.engine().count()) /
                        static_cast<double>(std::max<u64>(stepper.state().step, 1));
    if (totals.leftover != 0) {
        context.warn(
            fmt::format("warning: steps ran out of rounds with {} left over; raise max_rounds or lower dt",
                        counted(totals.leftover, "contact")));
    } else if (rate > 0.3 && totals.most_rounds > 2) {
        context.warn(
            fmt::format("warning: a body has {:.2g} collisions in a step on average, so some come out of "
                        "order or are missed; lower dt if that matters",
                        rate));
    }
}

}  // namespace triptych::asteroids
