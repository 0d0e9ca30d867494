#include "compute/common/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "compute/common/lines.hpp"

namespace triptych {
namespace {

char to_lower(char character) {
    return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
}

/// Drops a leading plus and the underscores between digits, which `from_chars` does not take.
std::string_view plain_spelling(std::string_view text, std::string& storage) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    if (text.find('_') == std::string_view::npos) return text;
    const auto digit_at = [&](std::size_t at) {
        return at < text.size() && text[at] >= '0' && text[at] <= '9';
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '_' || !digit_at(at - 1) || !digit_at(at + 1)) storage += text[at];
    }
    return storage;
}

/// Parses all of `text` as a number, or returns nothing.
template <typename Number>
std::optional<Number> parse_exactly(std::string_view text) {
    std::string storage;
    text = plain_spelling(text, storage);
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end()) return std::nullopt;
    return value;
}

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::size_t diagonal = row[0];
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t substitute = diagonal + static_cast<std::size_t>(a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = std::min({substitute, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::string_view trim(std::string_view text) {
    const auto blank = [](char character) {
        return character == ' ' || character == '\t' || character == '\n';
    };
    constexpr std::string_view no_break = "\u00A0";
    while (!text.empty() && (blank(text.front()) || text.starts_with(no_break)))
        text.remove_prefix(blank(text.front()) ? 1 : no_break.size());
    while (!text.empty() && (blank(text.back()) || text.ends_with(no_break)))
        text.remove_suffix(blank(text.back()) ? 1 : no_break.size());
    return text;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& character : result) character = to_lower(character);
    return result;
}

bool is_same_word(std::string_view one, std::string_view other) {
    return std::ranges::equal(one, other, {}, to_lower, to_lower);
}

bool has_ambiguous_comma(std::string_view number) {
    number = trim(number);
    if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
    const std::size_t comma = number.find_first_not_of("0123456789");
    return comma >= 1 && comma <= 3 && number[0] != '0' && number[comma] == ',' &&
           number.size() == comma + 4 && number.find_last_not_of("0123456789") == comma;
}

std::string with_decimal_point(std::string_view number) {
    std::string digits(number);
    if (const std::size_t comma = digits.find(',');
        comma != std::string::npos && !has_ambiguous_comma(number))
        digits[comma] = '.';
    return digits;
}

std::string quote(std::string_view text) {
    std::size_t length = std::min({text.size(), text.find('\n'), std::size_t{60}});
    while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;  // end on a character boundary
    std::string shown(text.substr(0, length));
    const auto spell_out = [&](std::string_view blank, std::string_view name) {
        for (std::size_t at = shown.find(blank); at != std::string::npos; at = shown.find(blank, at))
            shown.replace(at, blank.size(), "<" + std::string(name) + ">");
    };
    spell_out("\t", "tab");
    for (const auto& [blank, name] : odd_blanks) spell_out(blank, name);
    return "'" + shown + (length < text.size() ? "...'" : "'");
}

std::optional<double> parse_real(std::string_view text) {
    auto value = parse_exactly<double>(text);
    if (!value && text.find(',') != std::string_view::npos)
        value = parse_exactly<double>(with_decimal_point(text));
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    if (const auto exact = parse_exactly<std::int64_t>(text)) return exact;
    // A comma among integers is far likelier to make a list.
    const auto real = text.find(',') == std::string_view::npos ? parse_real(text) : std::nullopt;
    if (!real || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return std::nullopt;
    return static_cast<std::int64_t>(*real);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
    const std::string typed = lower_case(word.substr(0, 80));
    std::string_view nearest;
    std::size_t least = SIZE_MAX;
    std::string all;
    for (const std::string_view candidate : known) {
        const std::string_view leaf = candidate.substr(candidate.rfind('.') + 1);
        std::size_t distance = std::min(edit_distance(typed, candidate), edit_distance(typed, leaf) + 1);
        if (typed.size() >= 3 && candidate.find(typed) != std::string_view::npos) {
            distance = std::min<std::size_t>(distance, 2);
        }
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
        all += (all.empty() ? "" : ", ") + std::string(candidate);
    }
    if (least <= std::max<std::size_t>(2, typed.size() / 2)) return "did you mean " + quote(nearest) + "?";
    return "expected one of: " + all;
}

}  // namespace triptych
