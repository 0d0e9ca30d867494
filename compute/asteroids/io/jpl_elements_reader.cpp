#include "compute/asteroids/io/jpl_elements_reader.hpp"

#include <fmt/core.h>

#include <map>

#include "compute/asteroids/io/calendar.hpp"
#include "compute/asteroids/io/fixed_columns.hpp"
#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {
namespace {

class JplElementsLayout {
public:
    JplElementsLayout(std::string_view headings, std::string_view dashes, const SourceLocation& place) {
        for (std::size_t start = dashes.find('-'); start != std::string_view::npos;) {
            const std::size_t end = std::min(dashes.find_first_not_of('-', start), dashes.size());
            if (start != 0) fields_[lower_case(columns_of(headings, start + 1, end))] = {start + 1, end};
            start = dashes.find('-', end);
        }
        const bool has_comets = fields_.contains("tp");
        for (const char* name :
             {"epoch", "e", "i", "w", "node", has_comets ? "q" : "a", has_comets ? "tp" : "m"}) {
            if (!fields_.contains(name))
                throw InputError(place,
                                 fmt::format("this looks like one of JPL's ELEMENTS tables, but no dashes "
                                             "stand under a heading '{}'",
                                             name));
            length_ = std::max(length_, fields_[name].last);
        }
    }

    [[nodiscard]] CatalogRow row(std::string_view line) const {
        require_length(line, length_);
        const auto number = [&](const char* name, std::string_view what) {
            const Field& field = fields_.at(name);
            return number_in_columns(line, what, field.first, field.last);
        };
        CatalogRow row;
        row.epoch = number("epoch", "epoch") + 2'400'000.5;
        row.name = columns_of(line, 1, fields_.at("epoch").first - 1);
        row.eccentricity = number("e", "eccentricity");
        row.inclination = number("i", "inclination");
        row.argument = number("w", "argument of perihelion");
        row.node = number("node", "ascending node");
        if (!text("h", line).empty()) row.magnitude = number("h", "magnitude");
        if (!fields_.contains("tp")) {
            row.axis = number("a", "semi-major axis");
            row.mean_anomaly = number("m", "mean anomaly");
            return row;
        }
        row.perihelion = number("q", "perihelion distance");
        number("tp", "time of perihelion");  // refuses columns that have slipped
        row.perihelion_date = parse_historical_date(text("tp", line));
        if (!row.perihelion_date)
            throw RowFault{"the time of perihelion is " + quote(text("tp", line)) + ", not like 19860208.6"};
        return row;
    }

private:
    struct Field {
        std::size_t first = 0, last = 0;
    };

    [[nodiscard]] std::string_view text(const char* name, std::string_view line) const {
        const auto found = fields_.find(name);
        return found != fields_.end() ? columns_of(line, found->second.first, found->second.last) : "";
    }

    std::map<std::string, Field, std::less<>> fields_;
    std::size_t length_ = 0;
};

}  // namespace

std::size_t jpl_elements_header_lines(std::string_view text) {
    std::string_view above;
    for (std::size_t number = 1; number <= 200 && !text.empty(); ++number) {
        const std::string_view line = take_line(text);
        if (line.find("- -") != std::string_view::npos &&
            line.find_first_not_of("- \t") == std::string_view::npos) {
            const std::string headings = lower_case(above);
            if (headings.find(" epoch ") != std::string::npos && headings.find(" node ") != std::string::npos)
                return number;
        }
        above = line;
    }
    return 0;
}

void read_jpl_elements(std::string_view text, std::size_t header_lines, CatalogBuilder& builder) {
    const JplElementsLayout layout(line_of(text, header_lines - 1), line_of(text, header_lines),
                                   builder.place().at(header_lines - 1));
    read_lines(text, header_lines, builder, [&](std::string_view line) { return layout.row(line); });
}

}  // namespace triptych::asteroids
