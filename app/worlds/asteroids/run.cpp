#include <fmt/format.h>

#include <algorithm>

#include "app/export/progress.hpp"
#include "app/session/stride.hpp"
#include "app/worlds/asteroids/simulation.hpp"
#include "app/worlds/asteroids/world.hpp"
#include "compute/asteroids/grid.h"
#include "compute/common/csv.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

void write_bodies(const std::filesystem::path& path, const std::vector<Body>& bodies,
                  const std::vector<GridCell>& cells, const std::vector<std::string>& names) {
    OutputFile file(path);
    file.write("id,x,y,z,vx,vy,vz,radius,mass,grid_x,grid_y,grid_z,hash_index,hash_x,hash_y,hash_z");
    file.write(names.empty() ? "\n" : ",name\n");
    fmt::memory_buffer row;
    for (std::size_t id = 0; id < bodies.size(); ++id) {
        const Body& body = bodies[id];
        row.clear();
        fmt::format_to(fmt::appender(row), "{},{},{},{},{},{},{},{}", id, fmt::join(body.position, ","),
                       fmt::join(body.velocity, ","), body.radius, body.mass,
                       fmt::join(cells[id].position, ","), cells[id].index,
                       fmt::join(cells[id].wrapped, ","));
        if (!names.empty()) row.append("," + csv_field(names[id]));
        row.push_back('\n');
        file.write(std::string_view(row.data(), row.size()));
    }
    file.commit();
}

void write_pairs(const std::filesystem::path& path, std::vector<Pair>& pairs) {
    std::ranges::sort(pairs, {}, [](Pair pair) { return std::pair(pair.first, pair.second); });
    OutputFile file(path);
    file.write("a,b\n");
    for (const Pair pair : pairs) file.write(fmt::format("{},{}\n", pair.first, pair.second));
    file.commit();
}

}  // namespace

void run(const Scene& scene, Device& device, RunOutput& output) {
    FieldSimulation field(scene, device);

    std::error_code ignored;
    if (scene.find("bodies") && std::filesystem::equivalent(output.folder.path() / "bodies.csv",
                                                            scene.folder() / scene.text("bodies"), ignored)) {
        throw InputError(scene.place_of("bodies"),
                         "the run would write its bodies.csv over this input; choose another --out");
    }

    const std::filesystem::path table = output.file("bodies.csv");
    const u64 steps = scene.whole("steps");
    Progress progress("stepping");
    Pacer pacer(0.5, 4, u64{1} << 40);
    for (u64 step = 0; step < steps;) {
        step = stride(scene, step, steps, pacer, [&](const Scene& present, u64 count) {
            field.configure(present);
            field.advance(step, count);
        });
        progress.report(static_cast<double>(step) / static_cast<double>(steps));
    }

    const std::vector<Body> bodies = field.engine().bodies();
    double energy = 0;
    std::vector<double> momentum(3);
    for (const Body& body : bodies) {
        energy += kinetic_energy(&body);
        for (std::size_t axis = 0; axis < 3; ++axis) momentum[axis] += body.mass * body.velocity[axis];
    }
    if (!std::isfinite(energy))
        throw std::runtime_error("a speed overflowed; a body came too close to an attractor for this dt");
    write_bodies(table, bodies, field.engine().grid_cells(), field.names());

    const Totals totals = field.totals();
    const GridPlan& grid = field.grid();
    output.summary.insert(output.summary.end(),
                          {{"bodies", u64{bodies.size()}},
                           {"time", field.time()},
                           {"collisions", totals.collisions},
                           {"leftover_contacts", totals.leftover},
                           {"most_rounds", u64{totals.most_rounds}},
                           {"kinetic_energy", energy},
                           {"momentum", momentum},
                           {"grid_origin", std::vector(grid.origin.begin(), grid.origin.end())},
                           {"grid_cell_size", std::vector(grid.cell_size.begin(), grid.cell_size.end())},
                           {"grid_cells", std::vector<i64>(grid.cells.begin(), grid.cells.end())}});
    if (output.wants.pairs) {
        std::vector<Pair> pairs = field.engine().overlaps();
        write_pairs(output.file("pairs.csv"), pairs);
        output.summary.emplace_back("pairs", u64{pairs.size()});
    }
    if (totals.leftover != 0) {
        fmt::print(stderr,
                   "warning: steps ran out of rounds with {} left over; raise max_rounds or lower dt\n",
                   counted(totals.leftover, "contact"));
    }
}

}  // namespace triptych::asteroids
