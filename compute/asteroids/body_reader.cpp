#include "compute/asteroids/body_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compute/common/csv.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::array<std::string_view, 6> required_columns{"x", "y", "z", "vx", "vy", "vz"};

void check_fit(const Body& body, const Box& box, const CsvReader& table,
               const std::array<std::size_t, 6>& columns) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double position = body.position[axis];
        if (!box.is_periodic && (position < box.min[axis] || position > box.max[axis])) {
            throw InputError(table.place(columns[axis]),
                             fmt::format("{} is {}, outside the walls at {} and {}", required_columns[axis],
                                         position, box.min[axis], box.max[axis]));
        }
        if (2 * body.radius >= box.max[axis] - box.min[axis]) {
            throw InputError(table.place(columns[axis]),
                             fmt::format("a body of radius {} does not fit in the box", body.radius));
        }
    }
}

/// Two bodies that are at one point and move alike, so that no bounce will part them.
std::optional<Pair> find_twins(const std::vector<Body>& bodies) {
    const auto path_of = [&](u32 id) {
        return std::pair(std::to_array(bodies[id].position), std::to_array(bodies[id].velocity));
    };
    std::vector<u32> ids(bodies.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::ranges::sort(ids, {}, [&](u32 id) { return std::pair(path_of(id), id); });
    const auto twin = std::ranges::adjacent_find(ids, {}, path_of);
    return twin == ids.end() ? std::nullopt : std::optional(Pair{twin[0], twin[1]});
}

}  // namespace

Population read_bodies(const SourceText& source, const std::optional<Box>& box) {
    CsvReader table(source, required_columns);
    std::array<std::size_t, 6> columns{};
    for (std::size_t i = 0; i < columns.size(); ++i)
        columns[i] = table.column(required_columns[i]).value_or(0);
    const auto radius = table.optional_column("radius");
    if (!radius && table.column("diameter"))
        throw InputError(table.place(0), "the column 'diameter' is not read; halve it, and name it 'radius'");
    const auto mass = table.optional_column("mass");
    const auto name = table.column("name");
    const auto read = [&](std::size_t column, std::string_view what, double min,
                          std::optional<double> fallback) {
        const double value = table.number(column, fallback);
        if (value >= min && value <= max_magnitude) return value;
        throw InputError(table.place(column),
                         fmt::format("{} must be from {} to {}, not {}", what, min, max_magnitude, value));
    };

    Population population;
    while (table.next_row()) {
        if (population.bodies.size() == max_bodies) {
            throw InputError(table.place(0), fmt::format("more bodies than the limit of {}", max_bodies));
        }
        Body body{};
        for (std::size_t i = 0; i < columns.size(); ++i) {
            (i < 3 ? body.position : body.velocity)[i % 3] =
                read(columns[i], required_columns[i], -max_magnitude, {});
        }
        body.radius = radius ? read(*radius, "radius", 0, 1) : 1;
        body.mass = mass ? read(*mass, "mass", min_magnitude, 1) : 1;
        if (box) check_fit(body, *box, table, columns);
        population.bodies.push_back(body);
        if (name) population.names.emplace_back(table.text(*name));
        if (name && names_a_total(population.names.back())) {
            population.warnings.push_back(
                fmt::format("{}: warning: the row {} is read as a body; remove it if it is a sum",
                            table.place(*name).text(), quote(population.names.back())));
        }
    }
    if (population.bodies.empty()) throw InputError(table.place(0), "the table has a header but no bodies");
    if (const std::optional<Pair> twins = find_twins(population.bodies)) {
        population.warnings.push_back(fmt::format(
            "{}: warning: the bodies {} and {} have the same position and velocity; is a row repeated?",
            table.place(0).at(0).text(), twins->first, twins->second));
    }
    return population;
}

}  // namespace triptych::asteroids
