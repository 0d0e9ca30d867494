#include "compute/asteroids/io/mpc_comet_reader.hpp"

#include "compute/asteroids/io/calendar.hpp"
#include "compute/asteroids/io/fixed_columns.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

/// The magnitudes are not read: they include the coma, and so say nothing of the size.
CatalogRow mpc_comet_row(std::string_view line) {
    require_length(line, 79);
    const auto number = [&](std::string_view what, std::size_t first, std::size_t last) {
        return number_in_columns(line, what, first, last);
    };
    CatalogRow row{std::string(characters_of(line, 103, 158))};
    if (row.name.empty()) row.name = characters_of(line, 1, 12);
    const double year = number("year of perihelion", 15, 18);
    const double month = number("month of perihelion", 20, 21);
    row.perihelion_date = historical_day(year, month, number("day of perihelion", 23, 29));
    if (!row.perihelion_date)
        throw RowFault{"the perihelion in columns 15-29 is " + quote(columns_of(line, 15, 29)) +
                       ", not a date"};
    row.perihelion = number("perihelion distance", 31, 39);
    row.eccentricity = number("eccentricity", 42, 49);
    row.argument = number("argument of perihelion", 52, 59);
    row.node = number("ascending node", 62, 69);
    row.inclination = number("inclination", 72, 79);
    if (const std::string_view epoch = columns_of(line, 81, 90); !epoch.empty()) {
        row.epoch = parse_historical_date(epoch);
        if (!row.epoch)
            throw RowFault{"the epoch in columns 82-89 is " + quote(epoch) + ", not a date like 20200129"};
    }
    return row;
}

}  // namespace

bool has_mpc_comets(std::string_view text) {
    for (int lines = 0; lines < 200 && !text.empty(); ++lines) {
        const std::string_view line = take_line(text);
        const auto has_mark = [&](std::size_t at) { return line[at] == '.' || line[at] == ','; };
        if (line.size() >= 79 && line[18] == ' ' && line[21] == ' ' && parse_integer(line.substr(14, 4)) &&
            std::ranges::all_of(std::array<std::size_t, 6>{24, 32, 42, 54, 64, 74}, has_mark))
            return true;
    }
    return false;
}

void read_mpc_comets(std::string_view text, CatalogBuilder& builder) {
    read_lines(text, 0, builder, mpc_comet_row);
}

}  // namespace triptych::asteroids
