#include "compute/asteroids/io/body_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <set>

#include "compute/asteroids/io/unit_names.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"
#include "compute/io/csv.hpp"

namespace triptych::asteroids {
namespace {

constexpr std::array<std::string_view, 6> required_columns{"x", "y", "z", "vx", "vy", "vz"};
constexpr std::array<std::string_view, 3> spin_columns{"wx", "wy", "wz"};

/// The indices of a body's quantities: the required columns, and then radius and mass.
constexpr std::size_t first_speed = 3, radius_at = 6, mass_at = 7;
using ColumnIndices = std::array<std::optional<std::size_t>, 8>;
using Factors = std::array<double, 8>;

bool is_speed(std::size_t quantity) {
    return quantity >= first_speed && quantity < radius_at;
}

/// Whether the headings that name a unit all have the same length in it, and the speeds the same time.
bool has_one_set_of_units(const CsvReader& table, const ColumnIndices& columns) {
    std::set<std::string> lengths;
    std::set<std::string> speeds;
    for (std::size_t i = 0; i < mass_at; ++i) {
        const std::string unit = columns[i] ? table.unit(*columns[i]) : "";
        if (unit.empty()) continue;
        lengths.emplace(trim(std::string_view(unit).substr(0, unit.find('/'))));
        if (is_speed(i)) speeds.insert(unit);
    }
    return lengths.size() <= 1 && speeds.size() <= 1;
}

/// The factor that converts each quantity to the scene's units.
Factors unit_factors(const CsvReader& table, const ColumnIndices& columns, bool is_solar) {
    Factors factors{};
    factors.fill(1);
    if (!is_solar && has_one_set_of_units(table, columns)) return factors;
    const auto known = [&](std::size_t quantity, auto size_of) {
        const std::size_t column = *columns[quantity];
        if (const auto size = size_of(table.unit(column))) return *size;
        throw InputError(
            table.place(0).at(table.line()),
            fmt::format(
                "{}, and {} has {}; give each of these columns a unit such as [m], [km], [au], [km/s], "
                "[au/d] or [kg], or convert them and name none",
                is_solar ? "the scene is in au, days and solar masses" : "the columns differ in their units",
                table.header()[column],
                table.unit(column).empty() ? "no unit" : "the unknown unit " + quote(table.unit(column))));
    };
    const auto names_unit = [&](const auto& column) { return column && !table.unit(*column).empty(); };
    if (is_solar && names_unit(columns[mass_at])) factors[mass_at] = known(mass_at, solar_masses_in);
    if (std::ranges::none_of(std::span(columns).first(mass_at), names_unit)) return factors;
    const SpeedUnit wanted = is_solar
                                 ? *speed_unit("au/d")
                                 : SpeedUnit{known(0, metres_in), known(first_speed, speed_unit).seconds};
    for (std::size_t i = 0; i < mass_at; ++i) {
        if (!columns[i]) continue;
        const SpeedUnit own =
            is_speed(i) ? known(i, speed_unit) : SpeedUnit{known(i, metres_in), wanted.seconds};
        factors[i] = own.metres / wanted.metres * (wanted.seconds / own.seconds);
    }
    return factors;
}

/// The factor that converts a column of spins to radians in the scene's unit of time.
double spin_factor(const CsvReader& table, std::size_t column, std::size_t speed_column, bool is_solar) {
    const std::string& unit = table.unit(column);
    if (unit.empty()) return 1;
    const std::size_t slash = std::min(unit.find('/'), unit.size());
    const std::string angle = lower_case(trim(std::string_view(unit).substr(0, slash)));
    const auto own = speed_unit("m" + unit.substr(slash));
    if (!own || (angle != "rad" && angle != "1" && angle != "deg")) {
        throw InputError(
            table.place(0).at(table.line()),
            fmt::format("{} has the unknown unit {}; give one such as [rad/s] or [deg/d], or none",
                        table.header()[column], quote(unit)));
    }
    const SpeedUnit wanted = speed_unit(is_solar ? "au/d" : table.unit(speed_column)).value_or(*own);
    return (angle == "deg" ? std::numbers::pi / 180 : 1) * (wanted.seconds / own->seconds);
}

/// Those of the columns wx, wy and wz that a table has.
class SpinColumns {
public:
    SpinColumns(const CsvReader& table, std::size_t speed_column, bool is_solar) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            columns_[axis] = table.column(spin_columns[axis]);
            if (columns_[axis]) factors_[axis] = spin_factor(table, *columns_[axis], speed_column, is_solar);
        }
    }

    /// The spin in the table's present row. What is missing is 0.
    Triple read(CsvReader& table) const {
        Triple spin{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (!columns_[axis]) continue;
            spin[axis] = factors_[axis] * table.number(*columns_[axis], std::optional(0.0));
            if (fabs(spin[axis]) <= max_magnitude) continue;
            throw InputError(table.place(*columns_[axis]),
                             fmt::format("{} must be from {} to {}, not {}", spin_columns[axis],
                                         -max_magnitude, max_magnitude, spin[axis]));
        }
        return spin;
    }

private:
    std::array<std::optional<std::size_t>, 3> columns_{};
    Triple factors_{};
};

/// A warning if a default is taken while a column that could hold that value is not read; else empty.
std::string default_warning(const CsvReader& table, const ColumnIndices& columns) {
    if (columns[radius_at] && columns[mass_at]) return "";
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        const std::string& name = table.header()[column];
        if (name.empty() || name == "id" || name == "name" || std::ranges::count(columns, column) != 0 ||
            std::ranges::any_of(spin_columns,
                                [&](std::string_view spin) { return table.column(spin) == column; }))
            continue;
        return fmt::format("{}: warning: the column {} is not read, and every body gets the {} 1",
                           table.place(0).at(table.line()).text(), quote(name),
                           columns[radius_at] ? "mass" : (columns[mass_at] ? "radius" : "radius and mass"));
    }
    return "";
}

ColumnIndices find_columns(const CsvReader& table, Strictness strictness) {
    ColumnIndices columns{};
    for (std::size_t i = 0; i < radius_at; ++i) columns[i] = table.column(required_columns[i]);
    columns[radius_at] = table.column("radius");
    columns[mass_at] = table.column("mass");
    if (strictness == Strictness::lenient) return columns;
    if (!columns[radius_at] && table.column("diameter"))
        throw InputError(table.place(0), "the column 'diameter' is not read; halve it, and name it 'radius'");
    table.refuse_lookalike("radius", {"r", "rad", "radii", "diam", "size"});
    table.refuse_lookalike("mass", {"m", "gm", "msun", "weight", "density"});
    return columns;
}

void check_fit(const Body& body, const Box& box, const CsvReader& table, const ColumnIndices& columns) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double position = body.position[axis];
        if (box.has_walls(axis) && (position < box.min[axis] || position > box.max[axis])) {
            throw InputError(table.place(*columns[axis]),
                             fmt::format("{} is {}, outside the walls at {} and {}", required_columns[axis],
                                         position, box.min[axis], box.max[axis]));
        }
        if (box.boundaries[axis] != Boundary::open && 2 * body.radius >= box.max[axis] - box.min[axis]) {
            throw InputError(table.place(*columns[axis]),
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

bool has_velocity_columns(std::string_view text) {
    for (std::size_t number = 0; number < CsvReader::max_title_lines && !text.empty(); ++number) {
        const std::string line = lower_case(take_line(text));
        const auto is_named = [&](std::string_view name) { return line.find(name) != std::string::npos; };
        if (std::ranges::count_if(std::span(required_columns).subspan(first_speed), is_named) >= 2)
            return true;
    }
    return false;
}

BodyTable read_bodies(const SourceText& source, const TableRequest& request) {
    CsvReader table(source, required_columns);
    const bool is_strict = request.strictness == Strictness::strict;
    const ColumnIndices columns = find_columns(table, request.strictness);
    const Factors factors = unit_factors(table, is_strict ? columns : ColumnIndices(), request.is_solar);
    const auto name = table.column("name");
    const auto read = [&](std::size_t quantity, double min) {
        if (!columns[quantity]) return 1.0;
        const std::size_t column = *columns[quantity];
        const bool may_be_empty = !is_strict && quantity >= radius_at;
        const double value =
            factors[quantity] * table.number(column, may_be_empty ? std::optional(1.0) : std::nullopt);
        if (value >= min && value <= max_magnitude) return value;
        if (quantity == mass_at && value == 0) return massless;
        throw InputError(table.place(column),
                         fmt::format("{} must be {}from {} to {}, not {}", table.header()[column],
                                     quantity == mass_at ? "0, or " : "", min, max_magnitude, value));
    };

    const SpinColumns spins(table, *columns[first_speed], request.is_solar);

    BodyTable population;
    if (std::string warning = default_warning(table, columns); !warning.empty())
        population.warnings.push_back(std::move(warning));
    while (table.next_row()) {
        if (population.bodies.size() == max_bodies) {
            throw InputError(table.place(0), fmt::format("more bodies than the limit of {}", max_bodies));
        }
        if (is_strict) table.refuse_short_row();
        Body body{};
        for (std::size_t i = 0; i < radius_at; ++i)
            (is_speed(i) ? body.velocity : body.position)[i % 3] = read(i, -max_magnitude);
        body.radius = read(radius_at, 0);
        body.mass = read(mass_at, min_magnitude);
        if (request.box) check_fit(body, *request.box, table, columns);
        if (const Triple spin = spins.read(table); spin != Triple()) {
            population.spins.resize(population.bodies.size());
            population.spins.push_back(spin);
        }
        population.bodies.push_back(body);
        if (name) population.names.push_back(table.text(*name));
        if (name && names_a_total(table.text(*name))) {
            population.warnings.push_back(
                fmt::format("{}: warning: the row {} is read as a body; remove it if it is a sum",
                            table.place(*name).text(), quote(table.text(*name))));
        }
    }
    if (!population.spins.empty()) population.spins.resize(population.bodies.size());
    if (is_strict) table.refuse_digit_groups();
    if (population.bodies.empty()) throw InputError(table.place(0), "the table has a header but no bodies");
    if (const std::optional<Pair> twins = find_twins(population.bodies)) {
        population.warnings.push_back(fmt::format(
            "{}: warning: the bodies {} and {} have the same position and velocity; is a row repeated?",
            table.place(0).at(0).text(), twins->first, twins->second));
    }
    return population;
}

}  // namespace triptych::asteroids
