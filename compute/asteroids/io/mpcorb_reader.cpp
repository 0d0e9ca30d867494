#include "compute/asteroids/io/mpcorb_reader.hpp"

#include "compute/asteroids/io/fixed_columns.hpp"
#include "compute/asteroids/io/packed_forms.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

CatalogRow mpcorb_row(std::string_view line) {
    require_length(line, 103);
    const auto number = [&](std::string_view what, std::size_t first, std::size_t last) {
        return number_in_columns(line, what, first, last);
    };
    CatalogRow row{std::string(characters_of(line, 167, 194))};
    if (row.name.empty()) row.name = unpack_designation(columns_of(line, 1, 7));
    row.epoch = unpack_date(columns_of(line, 21, 25));
    if (!row.epoch)
        throw RowFault{"the epoch in columns 21-25 is " + quote(line.substr(20, 5)) + ", not a packed date"};
    if (!columns_of(line, 9, 13).empty()) row.magnitude = number("magnitude", 9, 13);
    row.mean_anomaly = number("mean anomaly", 27, 35);
    row.argument = number("argument of perihelion", 38, 46);
    row.node = number("ascending node", 49, 57);
    row.inclination = number("inclination", 60, 68);
    row.eccentricity = number("eccentricity", 71, 79);
    row.axis = number("semi-major axis", 93, 103);
    return row;
}

}  // namespace

std::optional<u32> mpcorb_header_lines(std::string_view text) {
    for (u32 lines = 1; lines <= 200 && !text.empty(); ++lines) {
        const std::string_view line = take_line(text);
        if (line.size() >= 100 && trim(line).find_first_not_of('-') == std::string_view::npos &&
            line[0] == '-')
            return lines;
        if (line.size() <= 40 || line[19] != ' ' || line[25] != ' ' || !unpack_date(line.substr(20, 5)))
            continue;
        const bool has_decimal_commas = line[29] == ',' && line[40] == ',';
        if (has_decimal_commas || line.substr(0, 103).find(',') == std::string_view::npos) return 0;
    }
    return std::nullopt;
}

std::size_t column_of_packed_date(std::string_view text) {
    const std::string_view line = take_line(text).substr(0, 40);
    for (std::size_t at = 1; at + 5 < line.size(); ++at) {
        if (trim(line.substr(at - 1, 7)).size() == 5 && (line[at] == 'J' || line[at] == 'K') &&
            unpack_date(line.substr(at, 5)))
            return at + 1;
    }
    return 0;
}

void read_mpcorb(std::string_view text, u32 header_lines, CatalogBuilder& builder) {
    read_lines(text, header_lines, builder, mpcorb_row);
}

}  // namespace triptych::asteroids
