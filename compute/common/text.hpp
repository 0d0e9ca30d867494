// Decodes text, parses numbers as people write them, and words parts of messages.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compute/common/error.hpp"

namespace triptych {

/// Turns the bytes of a text file into UTF-8 with LF line ends. They may be gzipped, and are UTF-8
/// unless a byte-order mark says otherwise. Throws InputError at the first line that cannot be decoded.
std::string decode_text(std::string bytes, const SourceLocation& place);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
/// Whether the two are equal, ignoring ASCII case.
bool is_same_word(std::string_view one, std::string_view other);

/// `text` in quotes for a message, shortened if it is long.
std::string quote(std::string_view text);

/// Whether the only mark of a number is a comma that may as well group thousands, as in `1,500`.
bool has_ambiguous_comma(std::string_view number);
/// Replaces the number's comma by a point, if it can only be a decimal mark.
std::string with_decimal_point(std::string_view number);
/// Parses a finite decimal number in any usual spelling: `+1`, `.5`, `1.`, `0,5`, `1e-3`, `20_000`.
std::optional<double> parse_real(std::string_view text);
/// Parses an integer, also when it is spelled `1e6` or `3.0`.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The Levenshtein distance: the fewest characters to insert, delete or change.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The count and its noun, as in `1 frame` and `2 frames`.
std::string counted(std::uint64_t count, std::string_view noun);

/// The end of a message about an unknown `word`: the nearest of the `known` ones, or all of them.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

}  // namespace triptych
