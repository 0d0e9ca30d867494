#include "compute/asteroids/batch/tables.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "compute/asteroids/engine/readings.h"
#include "compute/io/csv.hpp"

namespace triptych::asteroids {

void ConservedTotals::add(const Reading& reading) {
    const Body& body = reading.body;
    if (is_gone(&body)) return;
    ++bodies;
    mass += body.mass;
    kinetic_energy += asteroids::kinetic_energy(&body);
    potential_energy += reading.potential_energy;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t next = (axis + 1) % 3;
        const std::size_t last = (axis + 2) % 3;
        momentum[axis] += body.mass * body.velocity[axis];
        angular_momentum[axis] += body.mass * (body.position[next] * body.velocity[last] -
                                               body.position[last] * body.velocity[next]);
    }
}

void ConservedTotals::require_finite() const {
    if (!std::isfinite(kinetic_energy))
        throw std::runtime_error("a speed overflowed; a body came too close to an attractor for this dt");
}

ConservedTotals write_bodies(OutputFile& file, Stepper& field, const BodyNames& body_names) {
    file.write("id,x,y,z,vx,vy,vz,radius,mass,grid_x,grid_y,grid_z,hash_index,hash_x,hash_y,hash_z");
    file.write(body_names.has_names() ? ",name\n" : "\n");
    ConservedTotals balance;
    fmt::memory_buffer row;
    field.engine().for_each([&](u32 id, const Reading& reading) {
        const Body& body = reading.body;
        if (is_gone(&body)) return;
        balance.add(reading);
        const GridCell cell = grid_cell_of(body, field.grid());
        row.clear();
        fmt::format_to(fmt::appender(row), FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}"), id,
                       body.position[0], body.position[1], body.position[2], body.velocity[0],
                       body.velocity[1], body.velocity[2], body.radius, body.mass, cell.position[0],
                       cell.position[1], cell.position[2], cell.index, cell.wrapped[0], cell.wrapped[1],
                       cell.wrapped[2]);
        if (body_names.has_names()) row.append("," + csv_field(body_names.name_of(id)));
        row.push_back('\n');
        file.write(std::string_view(row.data(), row.size()));
    });
    balance.require_finite();
    return balance;
}

void write_pairs(const std::filesystem::path& path, std::span<const Pair> pairs) {
    OutputFile file(path);
    file.write("a,b\n");
    for (const Pair pair : pairs) file.write(fmt::format("{},{}\n", pair.first, pair.second));
    file.commit();
}

void write_skipped(const std::filesystem::path& path, std::span<const SkippedRow> rows) {
    OutputFile file(path);
    file.write("line,cause\n");
    for (const SkippedRow& row : rows) file.write(fmt::format("{},{}\n", row.line, csv_field(row.cause)));
    file.commit();
}

std::string totals_row(Stepper& field) {
    ConservedTotals balance;
    field.engine().for_each([&](u32 /*id*/, const Reading& reading) { balance.add(reading); });
    balance.require_finite();
    const RunState& course = field.course();
    return fmt::format("{},{},{},{},{},{},{},{},{},{}\n", course.step, course.time(), balance.bodies,
                       course.totals.collisions, balance.mass, balance.kinetic_energy,
                       balance.potential_energy, balance.kinetic_energy + balance.potential_energy,
                       fmt::join(balance.momentum, ","), fmt::join(balance.angular_momentum, ","));
}

std::string collision_rows(std::vector<Event> events, u64 step, double time) {
    std::ranges::sort(events, {}, [](const Event& event) {
        return std::tuple(event.time, event.first, event.second, event.speed);
    });
    std::string rows;
    for (const Event& event : events)
        fmt::format_to(std::back_inserter(rows), "{},{},{},{},{}\n", step, time + event.time, event.first,
                       event.second, event.speed);
    return rows;
}

GrowingTable::GrowingTable(std::filesystem::path path, std::string_view header, u64 length)
    : path_(std::move(path)), length_(length) {
    if (length != 0) {
        std::error_code error;
        if (std::filesystem::file_size(path_, error) < length || error) {
            throw InputError(
                SourceLocation(path_.string()),
                "this table is missing, or shorter than when the checkpoint was saved; put a copy of it "
                "back, or start afresh with --replace instead of --resume");
        }
        std::filesystem::resize_file(path_, length);
    }
    file_.reset(std::fopen(path_.c_str(), length != 0 ? "abe" : "wbe"));
    if (!file_) fail();
    if (length == 0) write(header);
}

void GrowingTable::write(std::string_view rows) {
    if (std::fwrite(rows.begin(), 1, rows.size(), file_.get()) != rows.size() ||
        std::fflush(file_.get()) != 0)
        fail();
    length_ += rows.size();
}

void GrowingTable::secure() const {
    if (fsync(fileno(file_.get())) != 0) fail();
}

void GrowingTable::fail() const {
    throw std::runtime_error(
        fmt::format("cannot write '{}': {}", path_.string(), std::generic_category().message(errno)));
}

}  // namespace triptych::asteroids
