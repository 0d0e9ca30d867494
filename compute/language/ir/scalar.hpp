// The language's scalar types, and their values as bit patterns.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace triptych::language {

enum class Scalar : std::uint8_t { boolean, i32, u32, i64, u64, f32, f64 };

inline constexpr std::array<std::string_view, 7> scalar_names{"bool", "i32", "u32", "i64",
                                                              "u64",  "f32", "f64"};

/// A scalar's bits, with zeros above them. A bool is 0 or 1.
using Bits = std::uint64_t;

constexpr std::string_view name_of(Scalar type) {
    return scalar_names.at(static_cast<std::size_t>(type));
}

constexpr bool is_float(Scalar type) {
    return type == Scalar::f32 || type == Scalar::f64;
}

constexpr bool is_integer(Scalar type) {
    return type != Scalar::boolean && !is_float(type);
}

constexpr bool is_signed(Scalar type) {
    return type == Scalar::i32 || type == Scalar::i64;
}

/// Whether every device can add to such an element of a buffer atomically.
constexpr bool is_atomic(Scalar type) {
    return type == Scalar::i32 || type == Scalar::u32;
}

/// The size of a scalar in memory, where a bool takes a 32-bit word.
constexpr unsigned bytes_of(Scalar type) {
    return type == Scalar::i64 || type == Scalar::u64 || type == Scalar::f64 ? 8 : 4;
}

/// The value of an integer type that has all bits set.
constexpr Bits all_ones(Scalar type) {
    return ~Bits{0} >> (64 - 8 * bytes_of(type));
}

constexpr Bits largest(Scalar type) {
    return all_ones(type) >> (is_signed(type) ? 1 : 0);
}

constexpr Bits smallest(Scalar type) {
    return all_ones(type) ^ largest(type);
}

template <typename T>
constexpr Bits to_bits(T value) {
    if constexpr (std::is_same_v<T, bool>) {
        return value ? 1 : 0;
    } else {
        return std::bit_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(value);
    }
}

template <typename T>
constexpr T from_bits(Bits bits) {
    if constexpr (std::is_same_v<T, bool>) {
        return bits != 0;
    } else {
        return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 8, Bits, std::uint32_t>>(bits));
    }
}

/// Calls `visitor` with a zero of the C++ type that stands for `type`.
template <typename Visitor>
auto visit_scalar(Scalar type, Visitor visitor) {
    switch (type) {
        case Scalar::boolean: return visitor(false);
        case Scalar::i32: return visitor(std::int32_t{});
        case Scalar::u32: return visitor(std::uint32_t{});
        case Scalar::i64: return visitor(std::int64_t{});
        case Scalar::u64: return visitor(std::uint64_t{});
        case Scalar::f32: return visitor(float{});
        case Scalar::f64: break;
    }
    return visitor(double{});
}

/// The shortest text that reads back as the same value.
std::string to_text(Scalar type, Bits bits);
double to_double(Scalar type, Bits bits);
/// Converts a double as the operator `as` does: an integer type saturates, and takes NaN as 0.
Bits from_double(Scalar type, double value);

}  // namespace triptych::language
