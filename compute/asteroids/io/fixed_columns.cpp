#include "compute/asteroids/io/fixed_columns.hpp"

#include <fmt/core.h>

#include "compute/common/lines.hpp"
#include "compute/common/text.hpp"

namespace triptych::asteroids {

std::string_view columns_of(std::string_view line, std::size_t first, std::size_t last) {
    return first <= line.size() ? trim(line.substr(first - 1, last - first + 1)) : "";
}

std::string_view characters_of(std::string_view line, std::size_t first, std::size_t last) {
    std::size_t begin = line.size();
    std::size_t end = 0;
    for (std::size_t characters = 0; end < line.size(); ++end) {
        if ((line[end] & 0xC0) == 0x80) continue;
        if (++characters == first) begin = end;
        if (characters > last) break;
    }
    return begin < end ? trim(line.substr(begin, end - begin)) : "";
}

void require_length(std::string_view line, std::size_t last) {
    if (line.size() < last)
        throw RowFault{fmt::format("the line ends at column {}, and the elements at {}", line.size(), last)};
}

double number_in_columns(std::string_view line, std::string_view what, std::size_t first, std::size_t last) {
    const std::string_view text = columns_of(line, first, last);
    // A figure next to the field means that the columns have slipped.
    const auto value = !text.empty() && line[first - 2] == ' ' ? parse_real(text) : std::nullopt;
    if (value) return *value;
    throw RowFault{fmt::format(
        "the {} in columns {}-{} is {}", what, first, last,
        text.empty() ? "blank" : quote(columns_of(line, first - 1, last)) + ", not a number that fits them")};
}

void read_lines(std::string_view text, std::size_t header_lines, CatalogBuilder& builder,
                const std::function<CatalogRow(std::string_view line)>& row_in) {
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = take_line(text);
        if (number <= header_lines || trim(line).empty() || line.starts_with('#')) continue;
        builder.take(number, text.size(), [&] { return row_in(line); });
    }
}

}  // namespace triptych::asteroids
