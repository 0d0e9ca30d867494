// Splits text into lines, and finds invisible characters in them.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace triptych {

/// Takes the next line off `rest`, and returns it without its end.
inline std::string_view take_line(std::string_view& rest) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    return line;
}

/// The line with that number, counted from 1. A line beyond the end is empty.
inline std::string_view line_of(std::string_view text, std::size_t number) {
    for (; number > 1 && !text.empty(); --number) take_line(text);
    return take_line(text);
}

/// Characters that look like a blank or like nothing, with their names. Text from web pages and word
/// processors has them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> odd_blanks{
    {{"\u00A0", "no-break space"},
     {"\u202F", "narrow no-break space"},
     {"\u3000", "full-width space"},
     {"\u200B", "zero-width space"},
     {"\uFEFF", "byte-order mark"}}};

/// The end of a message about `line`, if that has one of the odd blanks; else empty.
inline std::string odd_blank_hint(std::string_view line) {
    for (const auto& [blank, name] : odd_blanks) {
        if (line.find(blank) != std::string_view::npos)
            return "; the line has a " + std::string(name) + ", so replace that by a plain blank";
    }
    return "";
}

}  // namespace triptych
