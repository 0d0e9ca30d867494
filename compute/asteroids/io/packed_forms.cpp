#include "compute/asteroids/io/packed_forms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/asteroids/model/solar_system.hpp"

namespace triptych::asteroids {
namespace {

/// The value of a packed digit: 0-9, A-Z, a-z count from 0 to 61, and anything else is -1.
int digit_of(char character) {
    if (character >= '0' && character <= '9') return character - '0';
    if (character >= 'A' && character <= 'Z') return character - 'A' + 10;
    return character >= 'a' && character <= 'z' ? character - 'a' + 36 : -1;
}

/// The value of a packed number, or -1. Its first digit may be any of the 62, and the others must be below
/// `base`.
int number_of(std::string_view digits, int base) {
    int number = digit_of(digits[0]);
    for (const char character : digits.substr(1)) {
        const int digit = digit_of(character);
        if (number < 0 || digit < 0 || digit >= base) return -1;
        number = number * base + digit;
    }
    return number;
}

std::string provisional(int year, char half_month, char letter, int cycle) {
    return fmt::format("{} {}{}{}", year, half_month, letter, cycle != 0 ? std::to_string(cycle) : "");
}

}  // namespace

std::optional<double> unpack_date(std::string_view packed) {
    // A date has no use for small letters, so they may stand for capitals.
    std::string date(packed);
    for (char& character : date)
        character = static_cast<char>(std::toupper(static_cast<unsigned char>(character)));
    if (date.size() != 5 || digit_of(date[0]) < 10) return std::nullopt;
    const int year = number_of(std::string_view(date).substr(0, 3), 10);
    return year < 0 ? std::nullopt : julian_day(year, digit_of(date[3]), digit_of(date[4]));
}

std::string unpack_designation(std::string_view packed) {
    if (packed.size() == 5) {
        const bool is_late = packed[0] == '~';
        const int number = is_late ? number_of(packed.substr(1), 62) : number_of(packed, 10);
        if (number >= 0) return fmt::format("({})", is_late ? 620'000 + number : number);
    }
    if (packed.size() != 7) return std::string(packed);
    for (const std::string_view survey : {"PLS", "T1S", "T2S", "T3S"}) {
        if (packed.starts_with(survey))
            return fmt::format("{} {}-{}", packed.substr(3), survey[0], survey[1]);
    }
    if (const int order = number_of(packed.substr(3), 62); packed[0] == '_' && order >= 0) {
        return provisional(2000 + digit_of(packed[1]), packed[2], "ABCDEFGHJKLMNOPQRSTUVWXYZ"[order % 25],
                           620 + order / 25);
    }
    const int year = number_of(packed.substr(0, 3), 10);
    const int cycle = number_of(packed.substr(4, 2), 10);
    return year >= 1000 && cycle >= 0 ? provisional(year, packed[3], packed[6], cycle) : std::string(packed);
}

}  // namespace triptych::asteroids
